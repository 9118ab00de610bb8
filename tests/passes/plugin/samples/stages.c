// Nests that Polly can join, split, skew or overlook.
enum { N = 100 };
float a[N][N], b[N][N], c[N][N];

void dependent(void) {
  for (int i = 1; i < N; ++i)
    for (int j = 1; j < N; ++j)
      a[i][j] = b[i][j] + 1;
  for (int i = 1; i < N; ++i)
    for (int j = 1; j < N; ++j)
      c[i][j] = a[i][j] * c[i - 1][j];
}

void independent(void) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      a[i][j] *= 2;
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      b[i][j] += 3;
}

void diagonal(void) {
  for (int i = 1; i < N; ++i)
    for (int j = 1; j < N; ++j)
      a[i][j] += a[i - 1][j] + a[i][j - 1];
}

void single(int n, int *out, const int *in) {
  for (int i = 0; i < n; ++i)
    out[i] += in[i];
}

void arrayInMemory(unsigned char (**rows)[N]) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      (*rows)[j][i] += 1;
}
