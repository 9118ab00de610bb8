#pragma once

#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace ct {

/// A vector that only an `enum class Id : size_t` can index, so that a position in one list cannot
/// be used in another.
template <typename Id, typename T>
class IdVector : public std::vector<T> {
public:
  using std::vector<T>::vector;

  T &operator[](Id id) { return this->data()[std::to_underlying(id)]; }
  const T &operator[](Id id) const { return this->data()[std::to_underlying(id)]; }
  void at(size_t) const = delete;

  Id add(T item) {
    this->push_back(std::move(item));
    return Id{this->size() - 1};
  }

  auto ids() const {
    return std::views::iota(size_t{0}, this->size()) |
           std::views::transform([](size_t index) { return Id{index}; });
  }

  /// Each id with its item.
  auto entries(this auto &self) { return std::views::zip(self.ids(), self); }
};

/// For the name of a scratch file.
template <typename Id>
  requires std::is_scoped_enum_v<Id>
std::string numberOf(Id id) {
  return std::to_string(std::to_underlying(id));
}

} // namespace ct
