// Loops for the passes from outside clang's pipeline to change.
void use(unsigned long);
int a[300][300], b[300], c[300];

void columns(void) {
  for (int j = 0; j < 300; ++j)
    for (int i = 0; i < 300; ++i)
      a[i][j] += 1;
}

void rowSums(unsigned n, unsigned m) {
  for (unsigned i = 0; i < n; ++i) {
    int sum = 0;
    unsigned j = 0;
    do
      sum += c[j];
    while (++j < m);
    b[i] = sum;
  }
}

void adjacent(void) {
  for (int i = 0; i < 300; ++i)
    b[i] = i * i;
  for (int i = 0; i < 300; ++i)
    c[i] = i * 3;
}

void flat(void) {
  for (unsigned long i = 0; i < 100; ++i)
    for (unsigned long j = 0; j < 300; ++j)
      use(i * 300 + j);
}

void mayOverlap(int n, int *out, int *sum, const int *step) {
  for (int i = 0; i < n; ++i) {
    out[i] = *step;
    *sum += out[i] + i;
  }
}
