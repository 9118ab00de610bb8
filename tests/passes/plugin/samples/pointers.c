// A call through a pointer, with one target of its type.
static int twice(int x) { return 2 * x; }
int (*operation)(int) = twice;
int apply(int x) { return operation(x) + 1; }
