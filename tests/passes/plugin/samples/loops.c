// Single loops, for the entries that act on them to change.
double sqrt(double);
int external(int);

void scale(int n, float *restrict out, const float *restrict in) {
  for (int i = 0; i < n; ++i)
    out[i] = in[i] * 3;
}

float total(int n, const float *in) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += in[i] * in[i] * in[i] / 3;
  return sum;
}

void widen(int n, int *restrict out, const unsigned char *restrict in) {
  for (int i = 0; i < n; ++i)
    out[i] = in[i] + in[2 * i + 1];
}

void pairs(float *restrict out, const float *restrict in) {
  for (int i = 0; i < 256; ++i)
    out[i] = in[2 * i] * in[2 * i + 1];
}

void roots(int n, double *restrict values) {
  for (int i = 0; i < n; ++i)
    values[i] = sqrt(values[i]);
}

int shortLoop(int x) {
  for (int i = 0; i < 24; ++i)
    x = external(x + i);
  return x;
}

int find(int n, const int *values, int key) {
  for (int i = 0; i < n; ++i)
    if (values[i] == key)
      return i;
  return -1;
}

void invariantTest(int n, int flag) {
  for (int i = 0; i < n; ++i)
    if (flag)
      external(external(i));
    else
      external(-i);
}

void mixed(int n, int *restrict a, int *restrict b, const int *restrict c) {
  for (long i = 0; i < n; ++i) {
    a[i + 3] = a[i] * a[2 * i];
    b[i] = c[i] + 1;
  }
}

void block(double *restrict out, const double *restrict in) {
  out[0] = in[0] * in[2];
  out[1] = in[1] * in[3];
}

void lookUp(int n, double *restrict out, const double *restrict in, const int *restrict where) {
  for (int i = 0; i < n; ++i)
    out[i] = in[where[i]] * 3;
}

void running(long n, double *values) {
  for (long i = 0; i < n; ++i)
    values[i + 1] = values[i] / values[i + 1];
}
