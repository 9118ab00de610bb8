#include "tests/differential/generator.h"

#include <llvm/ADT/StringExtras.h>

#include <format>
#include <map>

namespace ct::test {
namespace {

/// Each `$X` in a text stands for one of the texts of rule X.
using Grammar = std::map<char, std::vector<std::string>>;

// `@` is the kernel's prefix. T is the type of counters and parameters, E that of elements. The
// counters i, j and k are below 46, and the arrays have 100 rows and columns.
// clang-format off
const Grammar common = {
  {'v', {"i", "j", "k"}},
  {'x', {"$v", "$v", "$v", "$v", "$v + 1", "$v + $v", "2 * $v", "$v / 2", "$v / 3", "$v % 4", "($v + $v) / 4", "50 - $v", "0"}},
  {'r', {"a[$x][$x]", "b[$x][$x]", "c[$x][$x]", "b[$v][$v]", "c[$v][$v]", "b[k][j]", "c[i][k]", "a[i][j]"}},
  {'w', {"a[$x][$x]", "a[$v][$v]", "a[i][j]", "a[i][j]", "a[j][i]", "a[0][$x]", "b[$v][$v]"}},
  {'e', {"$r", "$r + $r", "$r * $r", "$r * $r", "$r - $r * $r", "$r * 3 + (E)$v", "($r > $r ? $r : $r)"}},
  {'c', {"$v - $v <= p", "$v - $v >= q", "$v + $v < p", "$v > q", "$v != $v", "$v % 3 == 0", "$r > $r", "$v <= p && $v >= q", "(unsigned)$v + (unsigned)p < (unsigned)q", "$v < n / 2"}},
  {'s', {"$w = $e;", "$w += $e;", "$w += $e;", "a[i][j] += $e;", "s += $e;", "if ($c) $w = $e;", "if ($c) $w += $e;", "if ($c) $w += $e; else $w = $e;", "a[0][0] = $r;", "$f"}},
  {'b', {"$s", "$s", "$s", "{ $s $s }"}},
  {'I', {"for (T i = 0; i < n; i++)", "for (T i = 0; i < n; i++)", "for (T i = 1; i <= n; i++)", "for (T i = 0; i < n; i += 2)", "for (T i = n; i > 0; i--)", "for (T i = 0; i < 40; i++)", "for (T i = q > 0 ? q : 0; i < n; i++)"}},
  {'J', {"for (T j = 0; j < m; j++)", "for (T j = 0; j < m; j++)", "for (T j = 0; j < n; j++)", "for (T j = 0; j <= i; j++)", "for (T j = i + 1; j < m; j++)", "for (T j = 0; j < 32; j++)", "for (T j = 0; j < (m < p ? m : p); j++)", "for (T j = 0; j < (T)sizes[0]; j++)"}},
  {'K', {"for (T k = 0; k < n; k++)", "for (T k = 0; k < m; k++)", "for (T k = 0; k < j; k++)", "for (T k = 0; k < 3; k++)"}},
  {'P', {"", "", "", "", "", "", "_Pragma(\"unroll 2\")", "_Pragma(\"clang loop vectorize(disable)\")", "$V"}},
  {'N', {"$I $P $J { T k = $u; $b }", "$I $P $J { T k = $u; $b }", "$I $J $P $K $b", "$I { $J { T k = j; $s } $J { T k = i; $s } }", "$I $J { T k = 0; $s } $I $J { T k = 1; $s }", "$I $J { { T k = 0; $s } $K $s }"}},
  {'u', {"i", "j"}},
  // Nests whose outer iterations can run side by side. Rows may be behind pointers, and of any length.
  {'y', {"$r", "$r", "rows[k][j]", "rows[j][k]", "rows[$v][$x]", "b[k][j]", "b[j][k]", "b[i][j + k]", "(&b[0][0])[(int)j * (int)m + (int)k]", "(&c[0][0])[(unsigned)(j + p) - (unsigned)p + k]", "c[k][j < m - 2 ? j : m / 2]", "a[i][j + 1]", "(E)(j + k)"}},
  {'z', {"$c", "$c", "$y > $y", "j + k >= 5 && j + k < m", "(int)j - (int)k >= 0", "(unsigned)j + (unsigned)p < (unsigned)q", "k != j"}},
  {'l', {"t += $y;", "t += $y * $y;", "t += $y * $y;", "if ($z) t += $y;", "if ($z) t = t * 3 + $y; else u -= $y;", "if ($y < u) { u = $y; t = k; }", "if ($z) continue; t += $y;", "t += $y; if (k > 2 && ($z)) break;", "if (k != j) t += (E)(1000 / (int)(k - j));", "$o += $y;", "if ($z) $o = t;", "$l $l", "t += walker[k];", "$m",
         "for (T l = 0; l < m / 4; l++) t += b[j][l] * c[k][l];", "if ($z) for (T l = k; l < j; l++) u += c[l][j];"}},
  {'o', {"a[i][j]", "a[i][j]", "a[i][j]", "a[j][i]", "rows[i][j]", "a[0][2 * j]", "a[0][2 * j + 1]", "a[i][60 - j]", "(&a[0][0])[j * n]", "c[i][j]"}},
  {'H', {"$J", "$J", "for (T j = 0; j < m; j++)", "for (T j = m; j > 0; j--)", "for (T j = 1; j < m; j += 2)"}},
  {'L', {"$K", "$K", "$K", "for (T k = 0; k < lengths[j]; k++)", "for (T k = j; k < n; k++)"}},
  {'O', {"$o = t + u;", "$o += t; $o = u;", "if ($z) $o = t;", "s += t - u;", "if (t < s) s = t; $o = u;", "$m $o = t;", "s = t > s ? t : s;", "if ($z) s += $y * t;", "if ($z) continue; s -= $y; if ($z) s = s * 3 + $y;"}},
  {'W', {"E *rows[100]; T lengths[100]; for (int l = 0; l < 100; l++) { rows[l] = l % 3 ? b[l] : c[l / 2] + l % 5 % 2; lengths[l] = (l * 7 + n) % 23; } escape(rows, lengths); $I { E *walker = &c[0][0]; $H { E t = 0, u = 1; $L { $l } T k = i; $O walker += n; } }"}},
  // Branchy code, on the unsigned words h and d.
  {'h', {"h * 31 + d", "h ^ d << 3", "h + d", "(h >> 3) * 0x9e3779b1u ^ d", "h / (d | 1) + h % (d | 1)", "@helper(h, d, &d)", "(d & 1 ? @left : @right)(h)", "table[d * 2654435761u >> 16]++ + h", "table[d & 0xffff] + 3 * h", "h << 5 | h >> 27", "outside(h)", "h + __builtin_popcount(d)", "(unsigned)((float)(d & 255) + 7.f) + h"}},
  {'t', {"d & 4", "h < d", "(d & 7) == (h & 7)", "i < p", "p < q", "__builtin_expect(d % 5 == 0, 0)", "d % 9 > 2 && d % 9 > 1"}},
  {'a', {"h = $h;", "h = $h;", "if ($t) h = $h;", "if ($t) h = $h; else h = $h;", "if ($t) { h = $h; words[i + 3000] = h; } else { d = $h; words[i + 3000] = d; }", "if (($t) && h % 61 == 0) break;", "if ($t) continue;",
         "switch (state) { case 0: state = d & 3; h += 5; break; case 1: h = $h; state = 2; break; case 2: h ^= d; state = $t ? 4 : 0; break; case 3: h *= 3; state = 1; break; case 4: h -= d; state = 0; break; }",
         "words[i + 3001] = words[i + 3000] + d;", "words[i + 6000] = 0;", "{ struct Row t = *(struct Row *)words, u = t; h += u.at[d & 15]; }",
         "for (int l = 0; l < 4; l++) h += words[l] >> l;"}},
  {'B', {"unsigned *words = (unsigned *)a, *data = (unsigned *)b, h = 1, state = 0; for (T i = 0; i < n * m; i++) { unsigned d = data[i]; $A } s = h + state;"}},
  {'A', {"$a", "$a $a", "$a $a $a"}},
  {'R', {"s = @walk(n * 200, m);"}},
  {'G', {"$N", "$N", "$N", "$N", "$N", "$B", "$B", "$B", "$B", "$R", "$W", "$W", "$W", "$W"}},
};

const std::map<Numbers, Grammar> byNumbers = {
  {Numbers::Integers, {
    {'E', {"unsigned", "unsigned", "unsigned long"}},
    {'m', {"t += mix(t + $y);", "*(unsigned char *)&a[i][j] = $y;"}},
    {'f', {"$w ^= $r >> 3;", "$w = b[i][c[i][j] % 64];"}},
    {'V', {"_Pragma(\"clang loop vectorize(enable)\")"}}}},
  {Numbers::Floats, {
    {'E', {"float", "double"}},
    {'m', {"t += sqrt($y);", "u += exp($y * 990);", "if ($z) t += log($y + (E)0.2);", "t += exp(t) + *__errno_location();", "{ _Complex double z = __builtin_complex((double)t, (double)$y); t = __real__(z * z); }"}},
    {'f', {"$w = sqrt($r);", "s += sqrt($r * $r);", "$w = $r / ($r + 9);", "sqrt($r);"}},
    {'V', {""}}}},
  {Numbers::RiskyFloats, {
    {'E', {"float", "double"}},
    {'m', {"t += sinf($y);"}},
    {'f', {"s += $r * $r;", "$w += cross($r, $r);", "$w += @blend(0.1 * $v, 0.7);", "s += @blend(0.1, 0.3);", "$w = sinf(0.37f * $v);"}},
    {'G', {"$N", "$N", "$N", "$W", "$I $V $J { T k = j; s += $e; }", "$I { T j = i, k = i; $f }", "for (T i = 0; i < 44; i++) { T j = i, k = i; $f }"}},
    {'V', {"_Pragma(\"clang loop vectorize(enable)\")", "_Pragma(\"clang loop vectorize_width(4)\")"}}}},
};

constexpr llvm::StringLiteral prelude = R"(
__attribute__((const)) int *__errno_location(void);
__attribute__((noinline)) static unsigned mix(unsigned x) { return x * x ^ x >> 5; }
double sqrt(double), exp(double), log(double), cross(double, double);
float sinf(float);
unsigned outside(unsigned);
extern unsigned table[1 << 16];
extern long sizes[1];
static void escape(void *one, void *other) { __asm__ volatile("" : : "r"(one), "r"(other) : "memory"); }
struct Row { unsigned at[16]; };
)";

/// A kernel gets those of these that it names, after those that they name.
const std::vector<std::pair<std::string, std::string>> helpers = {
  {"@left", "static unsigned @left(unsigned x) { return x * 7 + 1; }"},
  {"@right", "static unsigned @right(unsigned x) { return x >> 1 ^ 99; }"},
  {"@helper", "static unsigned @helper(unsigned x, unsigned unused, const unsigned *y) { for (int l = 0; l < 9; l++) x = x & 1 ? x * 3 + *y : x / 5 + l; return x; }"},
  {"@blend", "double @blend(double x, double y) { for (int l = 0; l < 40; l++) x = x * y + 0.1 * l; return x; }"},
  {"@walk", "unsigned @leaf(unsigned x, unsigned n) { unsigned buffer[4096]; for (unsigned l = 0; l <= n; l++) buffer[l] = (x + l) * 2654435761u % 1021; return buffer[x % (n + 1)]; }\n"
            "static unsigned @walk(unsigned depth, unsigned n) { if (!depth) return n; if (depth % 64 == 1) return @walk(depth - 1, n); unsigned below = @walk(depth - 1, n); return below * 3 + @leaf(below, n % 4); }"},
};
// clang-format on

std::string expand(llvm::StringRef text, const Grammar &grammar, Dice &dice) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at)
    if (text[at] == '$')
      result += expand(dice.oneOf(grammar.at(text[++at])), grammar, dice);
    else
      result += text[at];
  return result;
}

std::string kernel(Dice &dice, const Grammar &grammar) {
  const std::string counter =
      dice.oneOf<std::string>({"int", "long", "long", "unsigned", "unsigned long"});
  const std::string element = dice.oneOf(grammar.at('E'));
  const std::string body = expand("$G", grammar, dice);
  // Words that are stored over floats would break the aliasing rules.
  const std::string type = body.contains("words") ? "unsigned" : element;
  const bool mayOverlap = dice.chance(50);
  std::string text = formatText("#define T {}\n#define E {}\n", counter, type);
  for (const auto &[name, definition] : helpers)
    if (body.contains(name))
      text += definition + "\n";
  return text + formatText(R"(__attribute__((noinline))
E @kernel(T n, T m, T p, T q, E (*{0} a)[100], E (*{0} b)[100], E (*{0} c)[100]) {{
  E s = 0;
  {1}
  return s;
}}
static void @entry(const long *v, void **apart, void **overlapping) {{
  void **at = {2};
  *(E *)apart[3] = @kernel(v[0], v[1], v[2], v[3], at[0], at[1], at[2]);
}}
enum {{ @floatBytes = (E)0.5 ? sizeof(E) : 0 }};
#undef T
#undef E
)",
                           mayOverlap ? "" : "restrict", body,
                           mayOverlap ? "overlapping" : "apart");
}

} // namespace

std::string generateKernels(Dice &dice, Numbers numbers, int count) {
  Grammar grammar = byNumbers.at(numbers);
  grammar.insert_range(common);
  std::string text = prelude.str(), table;
  for (int index = 0; index < count; ++index) {
    const std::string code = kernel(dice, grammar), prefix = formatText("k{}_", index);
    text += llvm::join(llvm::split(code, '@'), prefix);
    table += formatText("{{{0}entry, {0}floatBytes}}, ", prefix);
  }
  return text + "struct Kernel { void (*run)(const long *, void **, void **); int floatBytes; }\n" +
         "const kernels[] = {" + table + "{0}};\n";
}

std::string editKernels(const std::string &unit, Dice &dice, Numbers numbers, int count) {
  const std::string other = generateKernels(dice, numbers, count);
  const auto partsOf = [](llvm::StringRef text) {
    return llvm::to_vector(llvm::split(text, "#undef E\n"));
  };
  const std::vector<std::pair<llvm::StringRef, llvm::StringRef>> edits = {
      {"E s = 0;", "E s = 1;"},
      {"E s = 0;", "E s = 0; if (n == 3) return 7;"},
      {"E s = 0;", "E s = 0; for (T i = 0; i < m; i++) s += a[0][i];"},
      {"return s;", "E product = s * 3 + a[0][0]; return product;"},
      {"i++)", "i++) if (i != 5)"},
      {"l < 9", "l < 8"},
      {"_kernel", "_renamed"}};
  std::vector<std::string> parts;
  for (const auto &[old, fresh] : llvm::zip_equal(partsOf(unit), partsOf(other))) {
    const auto [from, to] = dice.oneOf(edits);
    parts.push_back(dice.chance(15)   ? fresh.str()
                    : dice.chance(30) ? old.str()
                                      : llvm::join(llvm::split(old, from), to));
  }
  return llvm::join(parts, "#undef E\n");
}

} // namespace ct::test
