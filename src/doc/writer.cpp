#include "doc/writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "doc/json_number.h"

namespace ksched::doc {

void Writer::value(double number) { std::isfinite(number) ? scalar(Type::Number, jsonNumber(number)) : null(); }

void Writer::value(const Tree& tree) {
  if (!tree.isArray() && !tree.isObject()) return scalar(tree.type(), tree.text());
  begin(tree.type());
  for (const Tree& child : tree) (tree.isObject() ? key(child.key()) : *this).value(child);
  end(tree.type());
}

Writer& TreeWriter::key(std::string_view name) {
  key_ = name;
  return *this;
}

void TreeWriter::scalar(Type type, std::string_view text) { place(Tree(type, std::string(text))); }
void TreeWriter::begin(Type container) { open_.push_back(&place(Tree(container))); }
void TreeWriter::end(Type /*container*/) {
  constexpr std::size_t kMostRecent = 16;
  Tree& closed = *open_.back();
  open_.pop_back();
  if (closed.empty() || open_.empty()) return;
  recent_.resize(std::max(recent_.size(), open_.size()));
  std::vector<Tree>& recent = recent_[open_.size() - 1];
  const auto twin = std::ranges::find_if(recent, [&](const Tree& earlier) { return earlier.isWrittenAs(closed); });
  if (twin != recent.end()) {
    closed.shareChildrenOf(*twin);
    std::rotate(recent.begin(), twin, twin + 1);
    return;
  }
  if (recent.size() == kMostRecent) recent.pop_back();
  recent.insert(recent.begin(), closed);
}

Tree& TreeWriter::place(Tree value) {
  if (open_.empty()) return root_ = std::move(value);
  Tree& parent = *open_.back();
  return parent.add(parent.isObject() ? std::string_view(key_) : "", std::move(value));
}

}  // namespace ksched::doc
