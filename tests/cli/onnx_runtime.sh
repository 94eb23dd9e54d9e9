# ONNX Runtime gives the numbers that `netc predict` gives, for models that have every stage.
python=${PYTHON:-python3}
"$python" -c 'import onnx, onnxruntime' || skip "$python lacks onnx or onnxruntime"
netc run "$EXAMPLES/penguins.net" "$EXAMPLES/data/penguins.csv" --set epochs=0 >/dev/null
if netc emit penguins.netm --format onnx 2>&1 | grep -q "built without ONNX"; then
    skip "this build has no ONNX"
fi
"$python" -B "$TESTS_DIR/../bench/onnx_check.py" --netc "$NETC" --programs 50
