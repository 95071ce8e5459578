#include "doc/rewrite.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <vector>

#include "base/input_error.h"
#include "doc/json_text.h"
#include "doc/layout.h"
#include "doc/parse.h"
#include "doc/text_writer.h"

namespace ksched::doc {
namespace {

template <class Range, class KeyOf>
auto indexedBy(const Range& items, KeyOf keyOf) {
  std::unordered_map<std::string_view, decltype(&*items.begin())> index;
  for (const auto& item : items) index[keyOf(item)] = &item;
  return index;
}

// Collects the splices that turn one document into another.
class TextEditor {
 public:
  TextEditor(std::string_view text, bool isJson)
      : text_(text), isJson_(isJson), lineBreak_(text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n") {}

  void edit(const Layout& at, const Tree& before, const Tree& after) {
    if (before == after) return;
    const bool isCollection = at.style == Layout::Style::Flow || at.style == Layout::Style::Block;
    if (!isCollection || before.type() != after.type() || after.empty()) return replace(at, after);
    const Fates fates = after.isObject() ? fatesOfMembers(at, before, after) : fatesOfItems(before, after);
    if (at.style == Layout::Style::Flow &&
        std::count(fates.kept.begin(), fates.kept.end(), nullptr) == std::ssize(fates.kept)) {
      return replace(at, after);
    }
    const auto olds = indexedBy(before, [](const Tree& member) -> std::string_view { return member.key(); });
    for (std::size_t i = 0; i < at.children.size(); ++i) {
      const Layout& child = at.children[i];
      if (fates.kept[i] != nullptr && after.isObject() && child.key != kMergeKey) {
        const Tree& old = *olds.at(child.key);
        const bool outgrows =
            at.style == Layout::Style::Block && old.empty() && child.anchor.empty() && needsBlock(*fates.kept[i]);
        outgrows ? replaceByBlock(child, *fates.kept[i]) : edit(child, old, *fates.kept[i]);
      }
    }
    at.style == Layout::Style::Flow ? editFlow(at, fates, after.isObject()) : editBlock(at, fates, after.isObject());
  }

  std::string result() {
    std::stable_sort(splices_.begin(), splices_.end(),
                     [](const Splice& a, const Splice& b) { return a.begin < b.begin; });
    std::string out;
    std::size_t copied = 0;
    for (const Splice& splice : splices_) {
      if (splice.begin > copied) out += text_.substr(copied, splice.begin - copied);
      out += splice.text;
      copied = std::max(copied, splice.end);
    }
    return concat(out, text_.substr(copied));
  }

 private:
  static constexpr std::string_view kMergeKey = "<<";

  struct Splice {
    std::size_t begin;
    std::size_t end;
    std::string text;
  };
  struct Fates {
    std::vector<const Tree*> kept;  // for each child in the text, its new value; null if it goes
    std::vector<const Tree*> added;
  };

  static Fates fatesOfMembers(const Layout& at, const Tree& before, const Tree& after) {
    const auto keyOf = [](const Tree& member) -> std::string_view { return member.key(); };
    const auto written = indexedBy(at.children, [](const Layout& child) -> std::string_view { return child.key; });
    const auto olds = indexedBy(before, keyOf);
    const auto news = indexedBy(after, keyOf);
    Fates fates;
    for (const Layout& child : at.children) {
      const bool stays = news.contains(child.key) && olds.contains(child.key);
      fates.kept.push_back(child.key == kMergeKey ? &after : stays ? news.at(child.key) : nullptr);
    }
    for (const Tree& member : after) {
      const bool merged = olds.contains(member.key()) && *olds.at(member.key()) == member;
      if (!written.contains(member.key()) && !merged) fates.added.push_back(&member);
    }
    return fates;
  }

  static Fates fatesOfItems(const Tree& before, const Tree& after) {
    Fates fates;
    auto next = after.begin();
    for (const Tree& item : before) fates.kept.push_back(next != after.end() && *next == item ? &*next++ : nullptr);
    for (; next != after.end(); ++next) fates.added.push_back(&*next);
    return fates;
  }

  void editFlow(const Layout& at, const Fates& fates, bool isObject) {
    std::size_t last = fates.kept.size() - 1;
    while (fates.kept[last] == nullptr) --last;
    for (std::size_t i = 0; i < last; ++i) {
      if (fates.kept[i] == nullptr) splices_.push_back({at.children[i].keyBegin, at.children[i + 1].keyBegin, ""});
    }
    const std::size_t lastKey = at.children[last].keyBegin;
    const std::size_t line = lineStart(lastKey);
    const std::string separator = line > at.begin ? concat(',', lineBreak_, indentAt(line)) : ", ";
    std::string more;
    for (const Tree* child : fates.added) more += concat(separator, isObject ? keyText(*child) : "", flowText(*child));
    splices_.push_back({at.children[last].end, at.children.back().end, more});
  }

  void editBlock(const Layout& at, const Fates& fates, bool isObject) {
    for (std::size_t i = 0; i < at.children.size(); ++i) {
      if (fates.kept[i] == nullptr) removeLines(at.children[i]);
    }
    const std::string_view indent = indentAt(lineStart(at.children.back().keyBegin));
    std::string more;
    for (const Tree* child : fates.added) {
      more += isObject ? blockMember(*child, indent) : concat(lineBreak_, indent, "- ", flowText(*child));
    }
    splices_.push_back({lineEnd(at.end), lineEnd(at.end), more});
  }

  void replace(const Layout& at, const Tree& after) {
    const std::string value = concat(at.anchor.empty() ? "" : concat('&', at.anchor, ' '), flowText(after));
    if (at.style != Layout::Style::Block) {
      // With nothing after its colon, a value begins right there.
      splices_.push_back({at.begin, at.end, concat(at.begin == at.end ? " " : "", value)});
      return;
    }
    const std::size_t afterColon = text_.find(':', at.keyEnd) + 1;
    splices_.push_back(
        {afterColon, at.anchor.empty() ? afterColon : at.begin + 1 + at.anchor.size(), concat(' ', value)});
    for (const Layout& child : at.children) removeLines(child);
  }

  // A comment after the old value stays on the key's line.
  void replaceByBlock(const Layout& at, const Tree& after) {
    splices_.push_back({text_.find(':', at.keyEnd) + 1, at.end, ""});
    const std::string indent = concat(indentAt(lineStart(at.keyBegin)), "  ");
    std::string members;
    for (const Tree& member : after) members += blockMember(member, indent);
    splices_.push_back({lineEnd(at.end), lineEnd(at.end), members});
  }

  // With the line break before them.
  void removeLines(const Layout& child) {
    const std::size_t start = lineStart(child.keyBegin);
    splices_.push_back({start == 0 ? 0 : lineEnd(start - 1), lineEnd(child.end), ""});
  }

  bool needsBlock(const Tree& value) const {
    constexpr std::size_t kLongestFlow = 100;
    return value.isObject() && flowText(value).size() > kLongestFlow;
  }

  std::string blockMember(const Tree& member, std::string_view indent) const {
    std::string out = concat(lineBreak_, indent, keyText(member));
    if (!needsBlock(member)) return out + flowText(member);
    out.pop_back();
    for (const Tree& inner : member) out += blockMember(inner, concat(indent, "  "));
    return out;
  }

  std::string flowText(const Tree& value) const {
    if (value.isString()) return stringText(value.text());
    if (!value.isArray() && !value.isObject()) return toString(value);
    std::vector<std::string> parts;
    for (const Tree& child : value) parts.push_back(concat(value.isObject() ? keyText(child) : "", flowText(child)));
    return value.isObject() ? concat('{', join(parts, ", "), '}') : concat('[', join(parts, ", "), ']');
  }

  std::string keyText(const Tree& member) const { return stringText(member.key()) + ": "; }

  std::string stringText(const std::string& text) const {
    const auto inName = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || (letter >= '-' && letter <= '/');
    };
    const bool isName = !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                        std::all_of(text.begin(), text.end(), inName);
    const bool bare = !isJson_ && isName && parseOneText("name: " + text)["name"].isString();
    return bare ? text : toString(Tree::string(text));
  }

  std::size_t lineStart(std::size_t at) const { return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1; }
  // Before the line break.
  std::size_t lineEnd(std::size_t at) const {
    const std::size_t end = std::min(text_.find('\n', at), text_.size());
    return end > 0 && text_[end - 1] == '\r' ? end - 1 : end;
  }
  std::string_view indentAt(std::size_t line) const {
    return text_.substr(line, text_.find_first_not_of(" \t", line) - line);
  }

  std::string_view text_;
  bool isJson_;
  std::string_view lineBreak_;
  std::vector<Splice> splices_;
};

}  // namespace

std::string rewritten(std::string_view text, std::string_view name, std::size_t index, const Tree& wanted) {
  constexpr int kMostPasses = 4;
  const std::string_view mark = text.starts_with(kByteOrderMark) ? kByteOrderMark : "";
  std::string body(text.substr(mark.size()));
  // A change to an anchor's value reaches its aliases, which the next pass puts right.
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const std::vector<Layout> layouts = layoutOf(body, name);
    const std::vector<Tree> documents = parseText(body, name);
    if (index >= documents.size() || layouts.size() != documents.size()) break;
    if (documents[index] == wanted) return concat(mark, body);
    TextEditor editor(body, layouts[index].style == Layout::Style::Flow);
    editor.edit(layouts[index], documents[index], wanted);
    body = editor.result();
  }
  throw InputError(concat(name, ": cannot be edited in place; write out its anchors and merge keys"));
}

}  // namespace ksched::doc
