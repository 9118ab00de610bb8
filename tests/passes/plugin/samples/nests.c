// Loop nests, for Polly's entries to change.
enum { N = 70 };
double a[N][N], b[N][N], c[N][N];

void product(void) {
  for (int i = 0; i < N; ++i)
    for (int k = 0; k < N; ++k)
      for (int j = 0; j < N; ++j)
        c[i][j] += a[i][k] * b[k][j];
}
