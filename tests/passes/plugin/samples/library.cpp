// Templates, exceptions, virtual calls and arguments in memory.
extern "C" int printf(const char *, ...);

struct Samples {
  float values[40];
};

template <int Factor>
__attribute__((noinline)) Samples scaled(Samples in, int count) {
  if (count < 0)
    throw count;
  for (int i = 0; i < count; ++i)
    in.values[i] = in.values[i] * Factor + 0.1f * i;
  return in;
}

struct Source {
  virtual int count() const { return 40; }
};

int main(int argc, char **) {
  try {
    printf("%a\n", scaled<3>({{1, 2, 3}}, Source().count() - argc).values[2]);
    scaled<3>({}, -argc);
  } catch (int thrown) {
    printf("%d\n", thrown);
  }
}
