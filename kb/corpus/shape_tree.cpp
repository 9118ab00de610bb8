// Samples a drawing made of a tree of shapes, with a virtual call at every node.
#include "corpus.h"

#include <memory>

namespace {

constexpr int Depth = 6, Side = 64, Rounds = 24;

struct Shape {
  virtual ~Shape() = default;
  virtual bool contains(float x, float y) const = 0;
};

struct Disc : Shape {
  float cx = randomSigned(), cy = randomSigned(), radius = 0.7 + randomSigned() / 4;
  bool contains(float x, float y) const override {
    return (x - cx) * (x - cx) + (y - cy) * (y - cy) < radius * radius;
  }
};

struct HalfPlane : Shape {
  float a = randomSigned(), b = randomSigned(), offset = randomSigned() / 2;
  bool contains(float x, float y) const override { return a * x + b * y < offset; }
};

using Tree = std::unique_ptr<Shape>;

struct Pair : Shape {
  Tree first, second;
  Pair(Tree first, Tree second) : first(std::move(first)), second(std::move(second)) {}
};

struct Either : Pair {
  using Pair::Pair;
  bool contains(float x, float y) const override {
    return first->contains(x, y) || second->contains(x, y);
  }
};

struct Without : Pair {
  using Pair::Pair;
  bool contains(float x, float y) const override {
    return first->contains(x, y) && !second->contains(x, y);
  }
};

Tree grow(int depth) {
  const bool heads = randomBelow(2) == 0;
  if (depth == 0 && heads)
    return std::make_unique<Disc>();
  if (depth == 0)
    return std::make_unique<HalfPlane>();
  Tree first = grow(depth - 1), second = grow(depth - 1);
  if (heads)
    return std::make_unique<Either>(std::move(first), std::move(second));
  return std::make_unique<Without>(std::move(first), std::move(second));
}

} // namespace

KERNEL int area(const Shape &shape) {
  int inside = 0;
  for (int row = 0; row < Side; row++)
    for (int column = 0; column < Side; column++)
      inside += shape.contains(2.0F * column / Side - 1, 2.0F * row / Side - 1);
  return inside;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    Tree a = grow(Depth), b = grow(Depth);
    Either both(std::move(a), std::move(b));
    const int total = area(both);
    const Without difference(std::move(both.first), std::move(both.second));
    correct &= total == area(difference) + area(*difference.second);
    mix(total);
  }
  return finish(correct);
}
