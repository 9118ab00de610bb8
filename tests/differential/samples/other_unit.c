// What the kernels call in another unit, and the linker inlines under -flto.
double cross(double x, double y) { return x * y - y * x * 0.3; }
unsigned outside(unsigned x) { return x * 5 + (x >> 9); }
