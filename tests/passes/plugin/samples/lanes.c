// Loops whose iterations can run side by side.
void blur(int width, int reach, const float *in, const float *weights, float *out) {
  for (int x = 0; x < width; ++x) {
    float sum = 0;
    for (int k = -reach; k <= reach; ++k)
      if (x + k >= 0 && x + k < width)
        sum += in[x + k] * weights[k + reach];
    out[x] = sum;
  }
}
