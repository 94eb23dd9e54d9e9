/* The module that library.h describes.  It is the only C++ in netc, because Arrow's library is. */
#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/c/bridge.h>
#include <arrow/compute/cast.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

extern "C" {
#include "data/parquet/library.h"
}

using arrow::Result;
using arrow::Status;
using ArrayPointer = std::shared_ptr<arrow::Array>;

namespace
{

/* Arrow's own allocators would go past netc's limit.  Nothing reads a pool's statistics. */
class HostPool : public arrow::MemoryPool
{
  public:
    void use(const ParquetMemory *host)
    {
        memory = host;
    }
    Status Allocate(int64_t size, int64_t alignment, uint8_t **out) override
    {
        void *bytes =
            memory.load()->take(static_cast<size_t>(size), static_cast<size_t>(alignment));
        if (!bytes) {
            errno = ENOMEM;
            return Status::OutOfMemory("no room");
        }
        *out = static_cast<uint8_t *>(bytes);
        return Status::OK();
    }
    Status Reallocate(int64_t old_size, int64_t size, int64_t alignment, uint8_t **bytes) override
    {
        uint8_t *old = *bytes;
        ARROW_RETURN_NOT_OK(Allocate(size, alignment, bytes));
        memcpy(*bytes, old, static_cast<size_t>(std::min(old_size, size)));
        Free(old, old_size, alignment);
        return Status::OK();
    }
    void Free(uint8_t *bytes, int64_t, int64_t) override
    {
        memory.load()->release(bytes);
    }
    int64_t bytes_allocated() const override
    {
        return 0;
    }
    int64_t total_bytes_allocated() const override
    {
        return 0;
    }
    int64_t num_allocations() const override
    {
        return 0;
    }
    std::string backend_name() const override
    {
        return "netc";
    }

  private:
    std::atomic<const ParquetMemory *> memory;
};

HostPool *pool()
{
    static HostPool host;
    return &host;
}

void use_memory(const ParquetMemory *memory)
{
    pool()->use(memory);
}

/* Arrow, Thrift and the codecs each have their own words for an allocation that failed, and pass
 * them on as other errors.  `errno` is what they share. */
template <typename Work> bool attempt(ParquetFailure *failure, Work work)
{
    errno = 0;
    try {
        Status status = work();
        if (status.ok())
            return true;
        failure->is_out_of_memory = errno == ENOMEM;
        snprintf(failure->text, sizeof failure->text, "%s", status.message().c_str());
    } catch (const std::exception &error) {
        failure->is_out_of_memory = errno == ENOMEM;
        snprintf(failure->text, sizeof failure->text, "%s", error.what());
    }
    return false;
}

class StreamOutput : public arrow::io::OutputStream
{
  public:
    explicit StreamOutput(FILE *output) : stream(output)
    {
    }
    bool closed() const override
    {
        return false;
    }
    Status Close() override
    {
        return Status::OK();
    }
    Result<int64_t> Tell() const override
    {
        return written;
    }
    void detach()
    {
        stream = nullptr;
    }

    Status Write(const void *bytes, int64_t count) override
    {
        if (stream && count > 0)
            fwrite(bytes, 1, static_cast<size_t>(count), stream);
        written += count;
        return Status::OK();
    }

  private:
    FILE *stream;
    int64_t written = 0;
};

} // namespace

struct ParquetReader {
    std::shared_ptr<parquet::FileMetaData> metadata;
    std::unique_ptr<parquet::arrow::FileReader> file;
};

struct ParquetCursor {
    std::unique_ptr<arrow::RecordBatchReader> pieces;
};

struct ParquetWriter {
    std::shared_ptr<arrow::Schema> schema;
    std::shared_ptr<StreamOutput> output;
    std::unique_ptr<parquet::arrow::FileWriter> file;
    int64_t group_bytes = 0; /* of the arrays in the row group that it holds */
};

namespace
{

/* A writer gives up a dictionary that grows large, and Arrow would then have to build one. */
bool has_recurring_strings(const parquet::FileMetaData &metadata, int leaf)
{
    const int64_t largest_dictionary = 128 << 10;
    const parquet::SchemaDescriptor *schema = metadata.schema();
    if (metadata.num_row_groups() == 0 || !schema->Column(leaf)->logical_type()->is_string() ||
        !schema->GetColumnRoot(leaf)->is_primitive())
        return false;
    auto chunk = metadata.RowGroup(0)->ColumnChunk(leaf);
    return chunk->has_dictionary_page() &&
           chunk->data_page_offset() - chunk->dictionary_page_offset() < largest_dictionary;
}

bool open_reader(int descriptor, ParquetReader **reader, ArrowSchema *schema,
                 ParquetFailure *failure)
{
    return attempt(failure, [&] {
        ARROW_ASSIGN_OR_RAISE(auto input, arrow::io::ReadableFile::Open(descriptor, pool()));

        /* Pages are read one at a time, since a row group may be the whole file. */
        parquet::ReaderProperties pages(pool());
        pages.enable_buffered_stream();
        pages.set_page_checksum_verification(true);
        parquet::arrow::FileReaderBuilder builder;
        ARROW_RETURN_NOT_OK(builder.Open(input, pages));

        auto it = std::make_unique<ParquetReader>();
        it->metadata = builder.raw_reader()->metadata();
        parquet::ArrowReaderProperties arrays(/* use_threads = */ false);
        arrays.set_pre_buffer(false);
        arrays.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
        for (int leaf = 0; leaf < it->metadata->num_columns(); leaf++)
            arrays.set_read_dictionary(leaf, has_recurring_strings(*it->metadata, leaf));
        ARROW_RETURN_NOT_OK(builder.memory_pool(pool())->properties(arrays)->Build(&it->file));

        int64_t left = it->metadata->num_rows();
        for (int group = 0; left >= 0 && group < it->metadata->num_row_groups(); group++) {
            int64_t rows = it->metadata->RowGroup(group)->num_rows();
            left = rows < 0 ? -1 : left - rows;
        }
        if (left != 0)
            return Status::Invalid("its row groups do not add up to its rows");

        std::shared_ptr<arrow::Schema> columns;
        ARROW_RETURN_NOT_OK(it->file->GetSchema(&columns));
        ARROW_RETURN_NOT_OK(arrow::ExportSchema(*columns, schema));
        *reader = it.release();
        return Status::OK();
    });
}

int64_t group_rows(const ParquetReader *reader, int group)
{
    return group < reader->metadata->num_row_groups()
               ? reader->metadata->RowGroup(group)->num_rows()
               : -1;
}

void set_piece_rows(ParquetReader *reader, int64_t rows)
{
    reader->file->set_batch_size(rows);
}

/* The decoder takes a dictionary's indices on trust. */
Status check_array(const ArrayPointer &array)
{
    ARROW_RETURN_NOT_OK(array->Validate());
    if (array->type_id() != arrow::Type::DICTIONARY)
        return Status::OK();
    const auto &coded = static_cast<const arrow::DictionaryArray &>(*array);
    if (coded.indices()->type_id() == arrow::Type::INT32) { /* much quicker than Arrow's check */
        const auto *indices = coded.data()->GetValues<int32_t>(1);
        const int64_t count = array->length();
        const auto last = static_cast<uint32_t>(coded.dictionary()->length() - 1);
        uint32_t signs = 0;
#pragma omp simd reduction(| : signs)
        for (int64_t i = 0; i < count; i++)
            signs |= static_cast<uint32_t>(indices[i]) | (last - static_cast<uint32_t>(indices[i]));
        if (signs >> 31 == 0) /* none is below 0 or above the last */
            return Status::OK();
    }
    return arrow::DictionaryArray::FromArrays(coded.type(), coded.indices(), coded.dictionary())
        .status();
}

bool read_piece(ParquetReader *reader, int group, int column, ParquetCursor **cursor,
                ArrowArray *out, ParquetFailure *failure)
{
    return attempt(failure, [&] {
        if (!*cursor) {
            int leaf = reader->file->manifest().schema_fields[column].column_index;
            ARROW_ASSIGN_OR_RAISE(auto pieces, reader->file->GetRecordBatchReader({group}, {leaf}));
            *cursor = new ParquetCursor{std::move(pieces)};
        }
        ARROW_ASSIGN_OR_RAISE(auto piece, (*cursor)->pieces->Next());
        if (!piece || piece->num_rows() == 0)
            return Status::Invalid("it has fewer rows than the file says");
        ARROW_RETURN_NOT_OK(check_array(piece->column(0)));
        return arrow::ExportArray(*piece->column(0), out);
    });
}

void close_cursor(ParquetCursor *cursor)
{
    delete cursor;
}

void close_reader(ParquetReader *reader)
{
    delete reader;
}

Result<std::shared_ptr<arrow::DataType>> type_of(const char *format)
{
    ArrowSchema schema = {};
    schema.format = format;
    schema.release = [](ArrowSchema *self) { self->release = nullptr; };
    return arrow::ImportType(&schema);
}

bool begin_writer(FILE *output, const ParquetField *fields, int count, ParquetWriter **writer,
                  ParquetFailure *failure)
{
    return attempt(failure, [&] {
        parquet::WriterProperties::Builder pages;
        pages.memory_pool(pool())
            ->compression(arrow::Compression::SNAPPY)
            ->max_row_group_length(INT64_MAX) /* `write_rows` ends a group, by its bytes */
            ->enable_page_checksum();
        arrow::FieldVector columns;
        for (const ParquetField *field = fields; field < fields + count; field++) {
            ARROW_ASSIGN_OR_RAISE(auto type, type_of(field->format));
            columns.push_back(arrow::field(field->name, type));
            if (arrow::is_floating(type->id()))
                pages.disable_dictionary(field->name);
        }
        auto it = std::make_unique<ParquetWriter>();
        it->schema = arrow::schema(columns);
        it->output = std::make_shared<StreamOutput>(output);
        auto arrays = parquet::ArrowWriterProperties::Builder().store_schema()->build();
        ARROW_ASSIGN_OR_RAISE(it->file,
                              parquet::arrow::FileWriter::Open(*it->schema, pool(), it->output,
                                                               pages.build(), arrays));
        *writer = it.release();
        return Status::OK();
    });
}

Result<ArrayPointer> cast(const ArrayPointer &array, const std::shared_ptr<arrow::DataType> &type)
{
    if (array->type()->Equals(type))
        return array;
    arrow::compute::ExecContext context(pool());
    return arrow::compute::Cast(*array, type, arrow::compute::CastOptions::Safe(), &context);
}

Result<ArrayPointer> array_of_numbers(const double *numbers, int64_t rows,
                                      const std::shared_ptr<arrow::DataType> &type)
{
    arrow::DoubleBuilder builder(pool());
    ARROW_RETURN_NOT_OK(builder.Reserve(rows));
    for (const double *number = numbers; number < numbers + rows; number++)
        std::isnan(*number) ? builder.UnsafeAppendNull() : builder.UnsafeAppend(*number);
    ARROW_ASSIGN_OR_RAISE(ArrayPointer array, builder.Finish());
    if (arrow::is_temporal(type->id())) {
        ARROW_ASSIGN_OR_RAISE(
            array, cast(array, type->byte_width() == 4 ? arrow::int32() : arrow::int64()));
    }
    return cast(array, type);
}

Result<ArrayPointer> array_of_texts(const ParquetText *texts, int64_t rows,
                                    const std::shared_ptr<arrow::DataType> &type)
{
    arrow::StringBuilder builder(pool());
    for (const ParquetText *text = texts; text < texts + rows; text++)
        ARROW_RETURN_NOT_OK(text->length
                                ? builder.Append(std::string_view(text->bytes, text->length))
                                : builder.AppendNull());
    ARROW_ASSIGN_OR_RAISE(ArrayPointer array, builder.Finish());
    return cast(array, type);
}

bool write_rows(ParquetWriter *writer, const ParquetCells *columns, int64_t rows,
                ParquetFailure *failure)
{
    return attempt(failure, [&] {
        arrow::ArrayVector arrays;
        for (const auto &field : writer->schema->fields()) {
            const ParquetCells *cells = columns++;
            auto array = cells->texts ? array_of_texts(cells->texts, rows, field->type())
                                      : array_of_numbers(cells->numbers, rows, field->type());
            if (!array.ok())
                return Status::Invalid("column `", field->name(), "`: ", array.status().message());
            arrays.push_back(*array);
        }
        const int64_t most_group_bytes = 16 << 20;
        if (writer->group_bytes >= most_group_bytes) {
            ARROW_RETURN_NOT_OK(writer->file->NewBufferedRowGroup());
            writer->group_bytes = 0;
        }
        auto batch = arrow::RecordBatch::Make(writer->schema, rows, arrays);
        writer->group_bytes += arrow::util::TotalBufferSize(*batch);
        return writer->file->WriteRecordBatch(*batch);
    });
}

bool end_writer(ParquetWriter *writer, ParquetFailure *failure)
{
    return attempt(failure, [&] { return writer->file->Close(); });
}

/* Arrow's writer would complete the file as it is destroyed, and so pass a part for the whole. */
void abandon_writer(ParquetWriter *writer)
{
    writer->output->detach();
    delete writer;
}

} // namespace

extern "C" __attribute__((visibility("default"))) const ParquetLibrary netc_parquet_2 = {
    use_memory,   open_reader,  group_rows, set_piece_rows, read_piece,    close_cursor,
    close_reader, begin_writer, write_rows, end_writer,     abandon_writer};
