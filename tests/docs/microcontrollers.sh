afterwards() {
    echo 'int main(void) { return !is_gentoo(475, 5200) || is_gentoo(350, 3000); }' >>classify.c
    cc classify.c birds.c -o classify
    ./classify
}
