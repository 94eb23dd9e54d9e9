# The last step needs a cross-compiler and an emulator.
. "$TESTS_DIR/harness/generated_c.sh"
unset MAKEFLAGS
make() {
    has_arm_compiler && has qemu-system-arm || skip "the firmware can't be built and run"
    timeout 120 make "$@"
}
