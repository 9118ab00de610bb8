// A nest whose rows are apart only if n is within the array's bounds.
void columns(int n, double a[][50]) {
  for (int j = 0; j < n; ++j)
    for (int i = 1; i < n; ++i)
      a[i][j] += a[i - 1][j];
}
