# The generated files that are kept in the tree are what the compiler's tables give now.
while read -r what file; do
    netc generate "$what" >fresh
    diff -u "$TESTS_DIR/../$file" fresh || fail "$file is stale; run: make update-generated"
done <<END
reference docs/reference.md
vim editors/vim/syntax/netc.vim
vscode editors/vscode/netc.tmLanguage.json
END
netc generate tensors >fresh
sed -n '/^| Stage | Tensors/,$p' "$TESTS_DIR/../docs/model-format.md" | diff -u - fresh ||
    fail "docs/model-format.md is stale; run: make update-generated"

version=$(netc --version | cut -d ' ' -f 2)
assert_contains "$TESTS_DIR/../debian/changelog" "netc ($version)"
assert_contains "$TESTS_DIR/../editors/vscode/package.json" "\"version\": \"$version\""
