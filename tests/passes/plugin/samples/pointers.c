// A call through a pointer, and a copy of unknown size.
static int twice(int x) { return 2 * x; }
int (*operation)(int) = twice;
int apply(int x) { return operation(x) + 1; }
void copy(char *to, const char *from, unsigned long size) { __builtin_memcpy(to, from, size); }
