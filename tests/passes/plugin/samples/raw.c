// Something for each of clang's own passes to do, under a replacement pipeline.
struct Big { int values[32]; };
int external(int);
static int neverWritten = 5;

static int helper(int x, int unused) { return x * 3 + neverWritten; } // NOLINT: for deadargelim
int pure(int x) { return x + 1; }
int callsHelper(int y) { pure(y); return helper(4, y); }

int redundant(int *p, int a, int b) {
  *p = 1;
  *p = a + 3 + b + 4;
  return p[1] * a + p[1] * a;
}

int tests(int a, int b, int c) {
  int one = 1, flag = 0;
  if (a > 10 && a > 5) // NOLINT: for correlated-propagation
    flag = external(1) * 0 + one;
  if (a < b && b < c && a < c)
    external(2);
  return a > 3 ? (flag ? external(3) : 4) : a / 4;
}

int anyBit(unsigned x) { return ((x >> 1) | (x >> 3) | (x >> 7)) & 1; }
int recursive(int n, int sum) { return n ? recursive(n - 1, sum + n) : sum; }

void copies(struct Big *restrict out, struct Big *restrict in) {
  struct Big middle = *in;
  *out = middle;
}

int loops(long n, int *restrict p, int *restrict q, int a, int flag) {
  int dead = 0;
  for (long i = 0; i < n; ++i)
    p[i] = 0;
  for (int i = 0; i < a; ++i)
    q[i] += a * a;
  for (long i = 0; i < 4; ++i)
    if (flag)
      external(1);
  for (long i = 0; i < n; ++i)
    dead += 2;
  return a;
}

void block(double *restrict out, const double *restrict in) {
  out[0] = in[0] * in[2];
  out[1] = in[1] * in[3];
}

int lowByte(int a, int b) { int high = b / a << 8; return external(1) ? (a | high) & 255 : 0; }
int viaDouble(short a, short b) { return (int)((double)a + (double)b) + (a & a); } // NOLINT: to fold
int both(int a, int b) { int q = a / b; if (q > 3) return a % b; return q; }
void eitherWay(int *p, int a, int b) { if (a) *p = b * 3; else *p = b / 7; external(external(a)); }
double sqrt(double);
void onlyErrno(double x) { sqrt(x); }
typedef int Four __attribute__((vector_size(16)));
int firstLanes(Four a, Four b) { return a[0] + b[0]; }
int seldom(int a) { if (__builtin_expect(a, 0)) return external(7) + 1; return external(8) * 3; }
void carried(long n, int *restrict p, const int *restrict q) { for (long i = 0; i < n; ++i) p[i + 1] = p[i] * q[i]; }
static int through(const int *p) { return *p * 7; }
int passesPointer(const int *p) { return through(p) + through(p + 9); }
