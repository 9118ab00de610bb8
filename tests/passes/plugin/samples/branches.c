// Scalar code with calls and branches, for the entries that act on them to change.
int external(int);
void use(int *);
int table[64];

int medium(int x) {
#define STEP(n) x = x * (n) + (x >> (n)) + table[x & 63];
  STEP(3) STEP(5) STEP(7) STEP(9) STEP(11) STEP(13) STEP(15) STEP(17) STEP(19) STEP(21) STEP(23)
  STEP(25) STEP(27) STEP(29) STEP(2) STEP(4) STEP(6) STEP(10)
  return x;
}
int small(int x) { return external(x) + 1; }
int caller(int x) { return medium(x) + medium(small(x)); }

int choose(int x, int a, int b) {
  if (x > 5)
    a = (a * b + x) ^ (b >> 3);
  else
    a = (a - b) * 7 + (x << 2);
  return a;
}

int search(const int *keys, int count, int key) {
  int low = 0;
  while (count > 1) {
    int half = count / 2;
    low = keys[low + half] < key ? low + half : low;
    count -= half;
  }
  return low;
}

int dispatch(int x) {
  switch (x) {
  case 0: return external(7) + 1;
  case 1: use(table); return 3;
  case 2: return external(x) * 5;
  case 3: table[1] = external(2); return 9;
  case 4: table[2] = 1; break;
  default: break;
  }
  return 0;
}

int scan(int count) {
  int state = 1;
  for (int i = 0; i < count; ++i)
    switch (state) {
    case 1: use(table); state = 2; break;
    case 2: state = external(i) ? 1 : 3; break;
    case 3: use(0); use(0); state = 4; break;
    default: table[i] = 0; state = 1;
    }
  return state;
}

int interpret(const unsigned char *code, int x) {
  static const void *labels[] = {&&add, &&call, &&stop};
  goto *labels[*code++];
add:
  x += *code++;
  goto *labels[*code++];
call:
  x = external(x);
  goto *labels[*code++];
stop:
  return x;
}

void sameEnds(int x, int *p) {
  if (x) {
    external(1);
    p[0] = x * 3;
    external(p[1] + p[2]);
  } else {
    use(p);
    p[0] = x * 3;
    external(p[1] + p[2]);
  }
  external(3);
}

int retest(int x, int y) {
  int flag = 0;
  if (x) {
    use(table);
    flag = 1;
  }
  table[0] = y * y + table[3] * table[4] + table[5] * table[6] + table[7];
  return flag ? external(1) : external(y) + 2;
}

int hoistable(int x, int a, int b, int *p) {
  if (x) {
    p[1] = 1;
    return external(a * b + 3);
  }
  p[2] = 2;
  return external(a * b) + 1;
}

void multiples(long base, long stride, long a, long b) {
  external(base * stride);
  external((base + 1) * stride);
  external((base + 2) * stride);
  external(a + stride);
  external(a + b + stride);
}

int twins(int n) {
  int a = 1, b = 1;
  while (external(n)) {
    a = a * 3 + n;
    b = b * 3 + n;
  }
  return a - b;
}

int bothWays(int x, int *p) {
  if (x > 9)
    return external(p[3] / x) + 5;
  if (x < -4)
    return table[7] + p[3] / x;
  return external(external(p[3] / x));
}

int reload(int *p, int flag) {
  if (flag)
    *p = external(1);
  else
    table[1] = external(2);
  return *p;
}
