/* Files as people save them: each is read rightly, or gets the message that names its fault. */
#include "tables.h"

#include <zlib.h>

#include "data/table/limits.h"

typedef struct {
    const char *file;
    const char *picture; /* "" if the whole file is refused */
    const char *message; /* a piece of one that must be given */
    const char *settings;
} Case;

static void check_cases(Arena *arena, const Case *cases, size_t count)
{
    static const size_t block_sizes[] = {0, 1, 5};
    for (const Case *test = cases; test < cases + count; test++) {
        const char *path = file_of(arena, test->file, strlen(test->file));
        for (size_t i = 0; i < COUNT_OF(block_sizes); i++) {
            Diagnostics diags = {.arena = arena};
            TableOptions options = options_of(arena, test->settings);
            options.block_size = block_sizes[i];
            options.threads = 1;
            const char *picture =
                picture_of(table_read(arena, one_path(arena, path), &options, &diags), &diags);
            if (strcmp(picture, test->picture) != 0)
                fail_msg("%s\nwas read as %s\n%s", test->file, picture, messages_of(&diags));
            assert_says(messages_of(&diags), test->message ? test->message : "");
        }
    }
}

#define CLEAN "x=1.5,-2 kind=<a b>,<c>"

static void one_table_in_many_forms(void **state)
{
    static const Case cases[] = {
        {"x,kind\n1.5,a b\n-2,c\n", CLEAN},
        {"x,kind\r\n1.5,a b\r\n-2,c", CLEAN},
        {"x,kind\r1.5,a b\r-2,c\r", CLEAN},
        {"x,kind\r\r\n1.5,a b\r\r\n-2,c\r\r\n", CLEAN},
        {"\ufeff\"x\",\"kind\"\n\"1.5\",\"a b\"\n\"-2\",\"c\"\n", CLEAN},
        {"x;kind\n1,5;a b\n-2;c\n", CLEAN},
        {"x\tkind\n1.5\ta b\n-2\tc\n", CLEAN},
        {"x | kind\n1.5 | a b\n-2 | c\n", CLEAN},
        {"   x  kind \n 1.5\t\"a b\"  \n  -2   c\n", CLEAN},
        {"x , kind\n\" 1.500000 \", \"a b\" \n\u22122\u00a0,c\n", CLEAN},
        {"x,kind,\n1.5,a b,\n-2,c,\n", CLEAN},
        {"x,kind\n1.5,a b,\n-2,c,\n", CLEAN},
        {"\nx,kind\n\n1.5,a b\n,\n  \n-2,c\n,\n\n", CLEAN},
        {"sep=:\nx:kind\n1.5:a b\n-2:c\n", CLEAN},
        {"# made by hand, today\n#\nx,kind\n1.5,a b\n# checked\n-2,c\n", CLEAN},
        {"# x,kind\n1.5,a b\n-2,c\n", CLEAN},
        {"```csv\nx,kind\n1.5,a b\n-2,c\n```\n", CLEAN},
        {"Trial 4,\nx,kind\n1.5,a b\n-2,c\n", CLEAN, "starts on line 2, below `Trial 4,`"},
        {"Sales, north\n\nx,kind\n1.5,a b\n-2,c\n", CLEAN},
        {"One, two, three\nx;kind\n1,5;a b\n-2;c\n", CLEAN},
        {"x,kind\n1.5,a b\n-2,c\n\nSource: the lab\n", CLEAN, ":5: the table ends above `Source"},
        {"1,2\nx~kind\n1.5~a b\n-2~c\n", CLEAN, NULL, "skip=1 separator=~"},
        {"x kind\n1,5 \"a b\"\n-2,0 c\n", CLEAN},
        {"x,kind\n15e-1,a b\n(2),c\n", CLEAN},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void quotes(void **state)
{
    static const Case cases[] = {
        {"n,t\n1,\"a,b\"\n2,\"say \"\"hi\"\"\"\n3,\"\"\n", "n=1,2,3 t=<a,b>,<say \"hi\">,"},
        {"n,t\n1,\"a\n\nb,\r\nc\"\n2,d\n", "n=1,2 t=<a\n\nb,\r\nc>,<d>"},
        {"t,n\n5\" disk,1\ntape,2\n3\" card,3\n", "t=<5\" disk>,<tape>,<3\" card> n=1,2,3"},
        {"t,n\n\"open,1\ntape,2\n\"shut\",3\n", "t=<\"open>,<tape>,<shut> n=1,2,3"},
        {"t,n\nx,1\n\"never closed,2\ny,3\n", "t=<x>,<\"never closed>,<y> n=1,2,3"},
        {"t,n\n\"3\\\", steel\",1\n\"4\\\"\",2\n\"\\\"a\\\" b\",4\n",
         "t=<3\", steel>,<4\">,<\"a\" b> n=1,2,4"},
        {"p,t,n\n\"C:\\\",\",x\",1\n\"D:\\\",\"y\",2\n", "p=<C:\\>,<D:\\> t=<,x>,<y> n=1,2"},
        {"t,n\n\"a\\\"\",b\",1\n\"c\\\\\",2\n", "t=<a\\\",b>,<c\\\\> n=1,2"},
        {"n,t,m\n1,x,2\n3,\",4\n5,\",6\n", "", ":3: a quote opens here"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void headers(void **state)
{
    static const Case cases[] = {
        {"1,2,3\n4,5,6\n", "c1=1,4 c2=2,5 c3=3,6", "line 1 looks like data"},
        {"a,?,1\nb,5,2\n", "c1=<a>,<b> c2=,5 c3=1,2"},
        {"p,x\ne,x\np,y\n", "c1=<p>,<e>,<p> c2=<x>,<x>,<y>"},
        {"size,hue\nbig,red\nsmall,red\n", "size=<big>,<small> hue=<red>,<red>"},
        {"a,b\nc,d\n", "c1=<a>,<c> c2=<b>,<d>", NULL, "header=false"},
        {"1,7\n3,4\n", "1=3 7=4", NULL, "header=true"},
        {"land,2019,2020\nfr,4,9\n", "land=<fr> 2019=4 2020=9"},
        {"0,1,2\n0.5,7,3\n", "0=0.5 1=7 2=3"},
        {",name\n0,ann\n1,bob\n", "c1=0,1 name=<ann>,<bob>"},
        {",c1\n0,5\n", "c1_=0 c1=5"},
        {"\"x\" \"y\"\n\"r1\" 1 2\n\"r2\" 3 4\n", "c1=<r1>,<r2> x=1,3 y=2,4", "starts with a name"},
        {"t,k\n1;2;3,a\n4;5;6,b\n7;8;9,b\n", "t=<1;2;3>,<4;5;6>,<7;8;9> k=<a>,<b>,<b>"},
        {"x y\n1,5 2,5\n3,5 4,5\n", "x=1.5,3.5 y=2.5,4.5"},
        {"#,x\n1,2\n", "#=1 x=2"},
        {"# of rooms,x\n1,2\n", "# of rooms=1 x=2"},
        {"Made,today\nRows,2\n\na,b,c\n1,2,3\n4,5,6\n7,8,9\n", "a=1,4,7 b=2,5,8 c=3,6,9"},
        {"a,b,c\n1,,\n\n4,5,6\n", "a=1,4 b=,5 c=,6"},
        {"a,b,a \n1,2,3\n", "a=! b=2 a=!", ":1: column `a`: duplicate name, in fields 1 and 3"},
        {"a,A\n1,2\n", "a=1 A=2"},
        {"a,b\n", "", "a header but no rows"},
        {"\n \n", "", "is empty"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void one_column(void **state)
{
    static const Case cases[] = {
        {"x\n1\n\n3\n\n\n", "x=1,,3"},
        {"x\n1\n\"\"\n", "x=1,"},
        {"x\n1,5\n2,25\n3\n", "x=1.5,2.25,3"},
        {"wind speed\n1.5\n2\n", "wind speed=1.5,2"},
        {"full name\nAnn Lee\nJo Kim\n", "full name=<Ann Lee>,<Jo Kim>"},
        {"name\nLee, Ann\nKim, Jo\n", "name=<Lee, Ann>,<Kim, Jo>"},
        {"at\n2024-01-02 10:00\n2024-01-03 11:30\n", "at=2024-01-02 10:00:00,2024-01-03 11:30:00"},
        {"7\n8\n", "c1=7,8"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void odd_rows(void **state)
{
    static const Case cases[] = {
        {"a,b\n1,2\n3,4,5\n6,7\n", "", ":3: `3,4,5` has 3 fields, but the header has 2"},
        {"a,b\n1,5,2\n2,5,3\n", "", ":2: `1,5,2` has 3 fields"},
        {"a,b,c\n1,2\n3,4,5\n", "a=1,3 b=2,4 c=,5", ":2: this row has 2 of 3 fields"},
        {"1,,\n2,3,4\n5,6\n", "c1=1,2,5 c2=,3,6 c3=,4,", ":3: this row has 2 of 3 fields"},
        {"a,b,c\n1,2,3\n4,5", "",
         ":3: `4,5` has 2 fields, but the header has 3 the row may have been cut"},
        {"a b c\n1 2 3\n4 5\n6 7 8\n7 8 9\n", "", ":3: `4 5` has 2 fields"},
        {"a,b,c\n1,2,3\nPart two\n4,5,6\n", "", ":3: `Part two` has 1 field"},
        {"Site,North\ndepth,flow\n1,2\n3,4\n5,7\n", "", ":2: this looks like a row of units"},
        {"k,v\np,1.5\nq,2\nTotal,3.5\n", "", ":4: this is a row of totals"},
        {"u,v\n10,1\n20,7\n30,3\n45,4\n105,15\n", "", ":6: this is a row of totals"},
        {"k,v\nN,1\nN,2\nN Total,3\nS,7\n", "", ":4: this is a row of totals"},
        {"k,v\nShell,1\nBP,2\nTotal,4\n", "k=<Shell>,<BP>,<Total> v=1,2,4", "it is kept"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

#define LOG "t=1,3 v=2.5,4"

static void rows_of_units(void **state)
{
    static const Case cases[] = {
        {"t,v\ns,m/s\n1,2.5\n3,4\n", LOG, ":2: skipped the units under the header, `s,m/s`"},
        {"t;v\n[ticks];[widgets]\n1;2,5\n3;4\n", LOG},
        {"t v\n- \u00b5g/m\u00b3\n1 2.5\n3 4\n", LOG},
        {"# t,v\n# s,V\n1,2.5\n# t,v\n# s,V\n3,4\n", LOG},
        {"#t v\n#s m/s\n1 2.5\n3 4\n", "#t=1,3 v=2.5,4"},
        {"t,v\n-,-\n1,2.5\n3,4\n", LOG},
        {"t,v\n,Deg C\n1,2.5\n3,4\n", LOG},
        {"Site,North\nt,v\nms,Volts\n1,2.5\n3,4\n", LOG},
        {"Site,North\nt,v\nms,Volts\n1,2.5\n3,4\n", LOG, NULL, "skip=1"},
        {"k,v\n,kg\nred,2\nblue,3\n", "k=<red>,<blue> v=2,3"},
        {"\"TOA5\",\"Plot\",\"CR6\"\n\"t\",\"v\"\n\"RN\",\"\"\n\"\",\"Avg\"\n1,2.5\n", "t=1 v=2.5"},
        {"k,v\nred,m\nred,2\nblue,3\nred,5\n", "k=<red>,<red>,<blue>,<red> v=!", "`m` is not a"},
        {"k,v\nOslo,T\nRome,2\nBern,3\nGraz,7\n", "k=<Oslo>,<Rome>,<Bern>,<Graz> v=!"},
        {"t,v,r\ns,K,1\n2,3,4\n5,6,7\n", "t=2,5 v=3,6 r=4,7"},
        {"k,v\nm,NA\nf,2\nf,3\n", "k=<m>,<f>,<f> v=,2,3"},
        {"k,v\np,5 kg\nq,2\nr,3\ns,7\n", "k=<p>,<q>,<r>,<s> v=!", "`5 kg` is not a number"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void logs(void **state)
{
    static const Case cases[] = {
        {"t,v\n1,2.5\n\ufefft,v \n3,4\n", LOG, ":3: skipped a repeat of the header"},
        {"t,v\nt,v\n1,2.5\n3,4\n", LOG},
        {"t,v\n1,2.5\nreset\nsensor found\n\nt,v\n3,4\n", LOG},
        {"t,v\n1,2.5\nreset\n2,3\nt,v\n3,4\n", "", ":3: `reset` has 1 field"},
        {"Rig,4,on\nt,v\ns,V\n1,2.5\n1,2.5\nRig,4,on\nt,v\ns,V\n3,4\n3,4\n3,4\n3,4\n3,4\n",
         "t=1,1,3,3,3,3,3 v=2.5,2.5,4,4,4,4,4"},
        {"North,\nk,v\na,1\nb,\n,\nSouth,\n,\nk,v\nc,3\nd,5\n", "k=<a>,<b>,<c>,<d> v=1,,3,5"},
        {"Rig,on\nDate,2024-01-31\nt,v,note\n1,2.5\n3,4\n1,2\n3,4\n",
         "t=1,3,1,3 v=2.5,4,2,4 note=,,,"},
        {"v\n1\n2\nv\n3\n4\n", "v=1,2,3,4"},
        {"t,v\n1,2.5;\n3,4;", LOG},
        {"t,v;;\r\n1,2.5;; \r\n3,4;;\r\n", LOG},
        {"t\tv\n1\t2.5;\n3\t4\t;\n", LOG},
        {"1,a;\n2,\"b;\";\n", "c1=1,2 c2=<a>,<b;>"},
        {"t;v\n1,5;\n2,5;\n", "t=1.5,2.5 v=,"},
        {"09:59:59.900 -> t,v\n10:00:00.000 -> 1,2.5\n10:00:00.100 -> 3,4\n", LOG, "time stamp"},
        {"t v\n10:00:00.000 > 1 2.5\n10:00:00.050 > t v\n10:00:00.100 > 3 4\n", LOG},
        {"[2024-01-31 10:00:00] t,v\n[2024-01-31 10:00:01] 1,2.5;\n[2024-01-31 10:00:02] 3,4;\n",
         LOG},
        {"k,v\n[10:00] up,1\n[10:05] down,2\n", "k=<[10:00] up>,<[10:05] down> v=1,2"},
        {"LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n\t\nChannels\t1\t\n"
         "X0\t0.0E+0\t\n***End_of_Header***\t\t\nX_Value\tv\tComment\n0.5\t2\n1.5\t3",
         "X_Value=0.5,1.5 v=2,3"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void numbers(void **state)
{
    static const Case cases[] = {
        {"x,y\n\"1,234\",1\n\"2,192,098\",2\n", "x=1234,2192098 y=1,2"},
        {"x;y\n1.234;1\n1.234,5;2\n", "x=1234,1234.5 y=1,2"},
        {"x;y\n1,234;1\n0,5;2\n", "x=1.234,0.5 y=1,2"},
        {"x;y\n1.234;1,5\n987;2\n", "x=1234,987 y=1.5,2"},
        {"x;y\n1.234;1.5\n987;2\n", "x=1.234,987 y=1.5,2"},
        {"x,y\n1.234,\"1,2\"\n5.678,\"3,4\"\n", "x=1.234,5.678 y=1.2,3.4"},
        {"x;y\n1.234;1\n987;2\n", "x=! y=1,2", ":2: column `x`: the mark in `1.234` may be"},
        {"x\ty\n1.234\t1\n987\t2\n", "x=! y=1,2", "decimal = "},
        {"x;y\n1.234;1\n", "x=1234 y=1", NULL, "decimal=,"},
        {"x;y\n1.234;1\n", "x=1.234 y=1", NULL, "decimal=."},
        {"x;y\n1.5;1\n", "x=! y=1", "than `decimal` says", "decimal=,"},
        {"x;y\n1.5;1\n2,5;2\n", "x=! y=1,2", ":3: column `x`: `2,5` has another decimal mark"},
        {"x;y\n1\u00a0234,5;1'000\n12,5-;12,34,567\n", "x=1234.5,-12.5 y=1000,1234567"},
        {"x,y\n+13%,$5\n-0.5 %,-$1.25\n", "x=0.13,-0.005 y=5,-1.25", "50% is read as 0.5"},
        {"x,y\n13%,$5\n14,5\u20ac\n", "x=! y=!", "`14` has another unit"},
        {"x,y\n3504.,.5\n1E+3,3e-8\n", "x=3504,1000 y=0.5,3e-08"},
        {"x,y\n1,1\n-Inf,1e999\n", "x=! y=!", ":3: column `x`: `-Inf` is infinite"},
        {"x,y\n1,a\n2,a\nlow,b\n4,b\n", "x=! y=<a>,<a>,<b>,<b>",
         ":4: column `x`: `low` is not a number"},
        {"x,y\n5 kg,1\n6.5 kg,2\n7 kg,4\n", "x=! y=1,2,4", "`5 kg` is a number with a unit"},
        {"x,y\nA 1,1\n2,2\nB 3,4\n", "x=<A 1>,<2>,<B 3> y=1,2,4"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void dates(void **state)
{
    static const Case cases[] = {
        {"d\n03/04/2021\n13/04/2021\n", "d=2021-04-03,2021-04-13"},
        {"d\n3/4/21\n4/13/69\n", "d=2021-03-04,1969-04-13"},
        {"d,e\n03.04.2021,13.04.2021\n", "d=2021-04-03 e=2021-04-13"},
        {"d;x\n3/4/2021;1,5\n4/13/2021;2\n", "d=2021-03-04,2021-04-13 x=1.5,2", NULL, "decimal=,"},
        {"d\n01/01/2021\n", "d=2021-01-01"},
        {"d\n03/04/2021\n", "d=!", "set `dates = \"%d/%m/%Y\"` or `dates = \"%m/%d/%Y\"`"},
        {"d\n24-01-15\n", "d=!", "the day or the year first"},
        {"d\n03/04/2021 10:00\n", "d=2021-03-04 10:00:00", NULL, "dates=%m/%d/%Y"},
        {"d\n13/04/2021\n04/13/2021\n", "d=!", ":3: column `d`: `04/13/2021` has another order"},
        {"d,n\n20210403,20210403\n20210501,7\n", "d=2021-04-03,2021-05-01 n=20210403,7", NULL,
         "dates=%Y%m%d"},
        {"d,n\n\"Sept. 3rd, 2021\",1\n3-Apr-21,2\n\"Sat, 3 April 2021\",4\n",
         "d=2021-09-03,2021-04-03,2021-04-03 n=1,2,4"},
        {"d\n2021-04-03T23:30:00-02:00\n2021-04-03\n", "d=2021-04-03 23:30:00,2021-04-03 00:00:00"},
        {"t,n\n12:15 am,1\n1:30:05 PM,2\n", "t=00:15:00,13:30:05 n=1,2"},
        {"d\n2020-02-29\n2021-02-28\n2021-02-29\n", "d=!", "`2021-02-29` is not a date"},
        {"v,n\n1.2.10,1\n1.3.11,2\n", "v=<1.2.10>,<1.3.11> n=1,2"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void time_stamps(void **state)
{
    static const char *const stamps[] = {
        "2023/5/10 7:5:0",
        "2023-05-10 7:5",
        "10MAY2023:07:05:00",
        "10may23:07:05:00.000",
        "10/May/2023:07:05:00 +0200",
        "2023-05-10 07:05:00 CEST",
        "2023-05-10 07:05 America/New_York",
        "2023-05-10 07:05:00 -0700 PDT",
        "2023-05-10T07:05:00+02:00[Europe/Paris]",
        "Wed May 10 2023 07:05:00 GMT+0200 (Central European Summer Time)",
        "Wed May 10 07:05:00 EDT 2023",
        "Wed May 10 07:05:00 +0000 2023",
        "May 10, 2023 at 7:05 AM GMT+2",
        "10-MAY-23 07.05.00.000000 AM",
        "2023-05-10_07-05-00",
        "2023:05:10 07:05:00",
        "20230510T070500Z",
    };
    for (size_t i = 0; i < COUNT_OF(stamps); i++) {
        Case test = {string_format(*state, "d;n\n%s;1\n", stamps[i]), "d=2023-05-10 07:05:00 n=1"};
        check_cases(*state, &test, 1);
    }
    static const Case cases[] = {
        {"d,n\n2023-05-10 7 pm,1\n", "d=2023-05-10 19:00:00 n=1"},
        {"d,n\n10 May 07:00:00,1\n", "d=<10 May 07:00:00> n=1"},
        {"d\n01/2019\n2/2019\n12/2020\n", "d=2019-01-01,2019-02-01,2020-12-01"},
        {"d\n1/1000\n1/2000\n1/4000\n", "d=<1/1000>,<1/2000>,<1/4000>"},
        {"d\nDec-99\nJan-00\nFeb-01\n", "d=1999-12-01,2000-01-01,2001-02-01"},
        {"d\nApr-10\nMay-10\nJan-11\n", "d=!", "`dates = \"%b-%y\"` or `dates = \"%b-%d\"`"},
        {"d\nApr-10\nJan-11\n", "d=2010-04-01,2011-01-01", NULL, "dates=%b-%y"},
        {"d\nApr-10\nFeb-29\n", "d=2000-04-10,2000-02-29", NULL, "dates=%b-%d"},
        {"d,n\nFeb 01 05:00:00,1\nFeb  2 06:00:00,2\nMar 13 07:00:00,4\n", "d=! n=1,2,4",
         "set `dates = \"%b %d\"` in"},
        {"d\n1.5.2023 7h05\n2.5.2023 8h05\n3.5.2023 9h05\n", "d=!", "`dates = "},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void two_digit_years(void **state)
{
    static const Case cases[] = {
        {"d\n23/05/30\n23/06/01\n23/06/30\n23/07/01\n23/07/30\n23/08/01\n",
         "d=2023-05-30,2023-06-01,2023-06-30,2023-07-01,2023-07-30,2023-08-01"},
        {"d\n30/05/23\n01/06/23\n30/06/23\n", "d=2023-05-30,2023-06-01,2023-06-30"},
        {"d\n30.12.22\n02.01.23\n13.01.23\n", "d=2022-12-30,2023-01-02,2023-01-13"},
        {"d\n23/5/30\n23/6/1\n23/7/30\n", "d=2023-05-30,2023-06-01,2023-07-30"},
        {"d\n98.05.10\n99.05.11\n", "d=1998-05-10,1999-05-11"},
        {"d\n23/05/10\n23/05/11\n23/05/12\n", "d=!", "or `dates = \"%y/%m/%d\"`"},
        {"d\n23/05/10\n23/05/11\n", "d=2023-05-10,2023-05-11", NULL, "dates=%y/%m/%d"},
        {"d\n05/14/93\n08/11/49\n01/02/68\n01/02/04\n",
         "d=1993-05-14,1949-08-11,1968-01-02,2004-01-02", "read as 1927 to 2026"},
        {"expiry\n14-May-35\n14-May-64\n14-May-72\n", "expiry=2035-05-14,2064-05-14,2072-05-14"},
        {"expiry\n14-May-62\n14-May-85\n14-May-03\n", "expiry=1962-05-14,1985-05-14,2003-05-14"},
        {"d\n14-May-41\n29-Feb-60\n", "d=1941-05-14,1960-02-29"},
        {"d\n14-May-24\n14-May-39\n14-May-54\n", "d=2024-05-14,2039-05-14,2054-05-14"},
    };
    check_cases(*state, cases, COUNT_OF(cases));

    Text file = {.arena = *state};
    for (int year = 0; year < 100; year++)
        text_addf(&file, "14-May-%02d\n", year);
    check_cases(*state, &(Case){text_string(&file), "c1=!", "with four digits"}, 1);
}

static void durations(void **state)
{
    static const Case cases[] = {
        {"t,n\n23:10,1\n25:47,2\n1:02:03,4\n", "t=1390,1547,3723 n=1,2,4", "holds durations"},
        {"t;n\n1:23,5;1\n-0:30;2\n100:00:00;4\n", "t=83.5,-30,360000 n=1,2,4"},
        {"t,n\n2h 50m,1\n19h,2\n1 hr 5 mins,4\n", "t=10200,68400,3900 n=1,2,4"},
        {"t,n\n1 days 02:00:00,1\nPT25M47S,2\n", "t=93600,1547 n=1,2"},
        {"t,n\n23:10,1\n7:5:0,2\n", "t=23:10:00,07:05:00 n=1,2"},
        {"t,n\n1:2:4,1\n1:3:6,2\n", "t=<1:2:4>,<1:3:6> n=1,2"},
        {"t,n\n5m,1\n16:9,2\n", "t=<5m>,<16:9> n=1,2"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void numbers_among_words(void **state)
{
    static const struct {
        const char *before, *after[2], *message;
    } columns[] = {
        {"temp:", {".5", ".25"}, "`temp:10.5` is a number with a name before it"},
        {"Temp: ", {".5 C", ".0 C"}, "`Temp: 10.5 C` is a number with a name before it"},
        {"rh = ", {"", ""}, "`rh = 10` is a number with a name before it"},
        {"", {".50 DR", ".00 CR"}, "`10.50 DR` is a number with a word beside it"},
        {"USD ", {".50", ".00"}, "`USD 10.50` is a number with a word beside it"},
        {"T=", {".0 H=40", ".5 H=41"}, "`T=10.0 H=40` is a number with a name before it"},
        {"ax: ", {" ay: -3 az: 1", " ay: 2 az: 9"}, "is a number with a name before it"},
        {"page?a=", {"&b=1", "&b=2"}},
        {"Room ", {"", ""}},
        {"E", {".1", ".9"}},
        {"", {"A", "B"}},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        Text file = {.arena = *state};
        text_add(&file, "x,n\n");
        for (int row = 10; row < 40; row++)
            text_addf(&file, "%s%d%s,1\n", columns[i].before, row, columns[i].after[row % 2]);
        Diagnostics diags = {.arena = *state};
        const Table *table =
            table_read(*state, one_path(*state, file_of(*state, file.bytes, file.length)),
                       &(TableOptions){0}, &diags);
        if (columns[i].message)
            assert_says(table->columns[0].problem->message, columns[i].message);
        else
            assert_int_equal(table->columns[0].field.levels.count, 30);
    }
}

static void gaps_and_levels(void **state)
{
    static const Case cases[] = {
        {"x,k\n1,NA\nn/a,Na\n?,\nNA,null\n", "x=1,,, k=,<Na>,,",
         "1 empty cell, 2 `NA`, 1 `n/a`, 1 `?`, 1 `null`"},
        {"x,k\n-200,None\n-200.0,p\n3,-200\n", "x=,,3 k=,<p>,", "3 `-200`, 1 `none`",
         "missing=-200 missing=none"},
        {"x,k\n1,EU\n2,NA\n4,AS\n5,\n", "x=1,2,4,5 k=<EU>,<NA>,<AS>,"},
        {"x,k\n1,EU\n2,NA\n4,AS\n", "x=1,2,4 k=<EU>,,<AS>", NULL, "missing=NA"},
        {"x,k\n1,\"EU\"\n2,NA\n4,\"AS\"\n", "x=1,2,4 k=<EU>,,<AS>"},
        {"x,k\n1,EU\n2,NA\nNA,AS\n", "x=1,2, k=<EU>,,<AS>"},
        {"x,k\n1,EU.\n2,NA\n4,AS\n", "x=1,2,4 k=<EU.>,<NA>,<AS>"},
        {"x,k\n1,mWh\n2,MWh\n4,mAh\n5,MAH\n", "x=1,2,4,5 k=<mWh>,<MWh>,<mAh>,<mAh>"},
        {"x,y\n1,\n2,NaN\n", "x=1,2 y=,"},
        {"k,n\nred,1\nRed,2\n Red ,4\n", "k=<Red>,<Red>,<Red> n=1,2,4",
         "`red` and `Red` are taken as one"},
        {"k,n\ne\u0301t\u00e9,1\n\u00c9T\u00c9,2\n", "k=<\u00e9t\u00e9>,<\u00e9t\u00e9> n=1,2"},
        {"k,n\na b,1\na\u00a0 b.,2\n", "k=<a b>,<a b> n=1,2"},
        {"k,n\na,1\nA,2\n", "k=<a>,<A> n=1,2", "`A` and `a` are kept apart"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void encodings_and_other_files(void **state)
{
    static const Case cases[] = {
        {"k,n\np,1\ncaf\xe9,2\n", "", ":3: byte 0xE9 is not valid UTF-8"},
        {"k,n\ncaf\xe9,2\n", "k=<caf\u00e9> n=2", NULL, "encoding=latin1"},
        {"n,k\n2,Hanoi", "n=2 k=<Hanoi>", NULL, "encoding=windows-1258"},
        {"k,n\n\x81,2\n", "", ":2: the text is not valid ascii", "encoding=ascii"},
        {"\xff\xfek", "", "`encoding = \"utf-16\"`"},
        {"PK\3\4rest", "", "a spreadsheet"},
        {"\2\3\4\5\6", "", "a binary file"},
        {"\x1f\x8b\x08", "", "cut short"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void gzip_may_be_padded_with_zeros(void **state)
{
    const char *path = scratch_file(*state);
    static const char *const members[] = {"t,v\n1,2.5\n", "3,4\n"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        gzFile file = gzopen(path, "ab");
        assert_true(gzputs(file, members[i]) > 0);
        assert_int_equal(gzclose(file), Z_OK);
        assert_int_equal(truncate(path, (off_t)(i + 1) * 200000), 0);
    }
    Diagnostics diags = {.arena = *state};
    assert_string_equal(
        picture_of(table_read(*state, one_path(*state, path), &(TableOptions){0}, &diags), &diags),
        LOG);
}

static void check_refusal(Arena *arena, const char *start, const char *piece, size_t times,
                          const char *end, const char *message)
{
    Text file = {.arena = arena};
    text_add(&file, start);
    for (size_t i = 0; i < times; i++)
        text_add(&file, piece);
    text_add(&file, end);
    Diagnostics diags = {.arena = arena};
    assert_null(table_read(arena, one_path(arena, file_of(arena, file.bytes, file.length)),
                           &(TableOptions){0}, &diags));
    assert_says(messages_of(&diags), message);
}

static void limits(void **state)
{
    check_refusal(*state, "", "a,", MAX_COLUMNS, "a\n1\n", "more than 100000 columns");
    check_refusal(*state, "a,b\n1,2\n3,", "x", MAX_FIELD_BYTES + 1, "\n", ":3: a field is longer");
    check_refusal(*state, "a,b\n1,2\n3,\"", "x\n", MAX_FIELD_BYTES / 2 + 1, "\"\n",
                  ":3: a field is longer");
    check_refusal(*state, "", "0123456789abcdef", MAX_ROW_BYTES / 16 + 1, "",
                  ":1: the row is longer");
}

static void labels_can_be_read_as_text(void **state)
{
    static const char file[] = "n,k\n10,1\n2,2\n2.0,2\n007,3+\n";
    Diagnostics diags = {.arena = *state};
    Table *table = table_read(*state, one_path(*state, file_of(*state, file, strlen(file))),
                              &(TableOptions){0}, &diags);
    assert_non_null(table->columns[1].problem);
    assert_true(table_read_as_text(table, (size_t[]){0, 1}, 2, &diags));
    assert_string_equal(picture_of(table, &diags), "n=<10>,<2>,<2.0>,<007> k=<1>,<2>,<2>,<3+>");
    assert_string_equal(table->columns[0].field.levels.names[3], "10");
    assert_int_equal(table->columns[0].level_rows[0], 1);
    assert_int_equal(table_find_column(table, " K"), 1);
}

static void bad_options_are_refused(void **state)
{
    static const char *const settings[][2] = {
        {"separator", "ab"}, {"separator", "\""},   {"decimal", ";"},   {"header", "1"},
        {"skip", "-1"},      {"encoding", "nope"},  {"encoding", ""},   {"dates", "dd/mm/yyyy"},
        {"dates", "%Y-%"},   {"dates", "%d/%M/%Y"}, {"seperator", ","},
    };
    Diagnostics diags = {.arena = *state};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        assert_false(table_option_set(*state, &(TableOptions){0}, settings[i][0], settings[i][1],
                                      NO_SPAN, &diags));
    assert_says(messages_of(&diags), "did you mean `separator`?");
}

/* Its key is empty, which is not a single letter and has no second byte to look at. */
static void a_level_may_be_wholly_invisible(void **state)
{
    static const char text[] = "kind,n\nred,1\n\u034f,2\nred,3\n";
    Diagnostics diags = {.arena = *state};
    const char *path = file_of(*state, text, sizeof text - 1);
    const Table *table = table_read(*state, one_path(*state, path), &(TableOptions){0}, &diags);
    assert_non_null(table);
    assert_int_equal(table->columns[0].field.levels.count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_level_may_be_wholly_invisible),
        ARENA_TEST(one_table_in_many_forms),
        ARENA_TEST(quotes),
        ARENA_TEST(headers),
        ARENA_TEST(one_column),
        ARENA_TEST(odd_rows),
        ARENA_TEST(rows_of_units),
        ARENA_TEST(logs),
        ARENA_TEST(numbers),
        ARENA_TEST(dates),
        ARENA_TEST(time_stamps),
        ARENA_TEST(two_digit_years),
        ARENA_TEST(durations),
        ARENA_TEST(numbers_among_words),
        ARENA_TEST(gaps_and_levels),
        ARENA_TEST(encodings_and_other_files),
        ARENA_TEST(gzip_may_be_padded_with_zeros),
        ARENA_TEST(limits),
        ARENA_TEST(labels_can_be_read_as_text),
        ARENA_TEST(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
