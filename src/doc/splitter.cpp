#include "doc/splitter.h"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "base/text.h"

namespace ksched::doc {
namespace {

constexpr std::string_view kItemsKey = "items:";
constexpr std::string_view kLogStart = "==== START logs for ";
constexpr std::string_view kLogEnd = "==== END logs for ";
constexpr std::size_t kLongestHead = 8U << 10;
// Of JSON brackets, in a List's `items` and in one of those.
constexpr int kItemsDepth = 2;
constexpr int kItemDepth = 3;
constexpr std::size_t kNowhere = std::string_view::npos;

bool startsWithWord(std::string_view line, std::string_view word) {
  return line.starts_with(word) && (line.size() == word.size() || isSpace(line[word.size()]));
}

// The key may be quoted, and have blanks before its colon.
bool startsWithKey(std::string_view line, std::string_view key) {
  const std::string_view quote = line.substr(0, line.starts_with('"') || line.starts_with('\'') ? 1 : 0);
  for (const std::string_view part : {quote, key, quote}) {
    if (!line.starts_with(part)) return false;
    line.remove_prefix(part.size());
  }
  return startsWithWord(line.substr(std::min(line.find_first_not_of(" \t"), line.size())), ":");
}

bool isBlankOrComment(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t\r\n");
  // A lone carriage return ends a comment too.
  return first == kNowhere || (line[first] == '#' && line.substr(0, line.size() - 2).find('\r', first) == kNowhere);
}

bool mayDefineAnchor(std::string_view line) {
  for (std::size_t at = line.find('&'); at != kNowhere; at = line.find('&', at + 1)) {
    const std::size_t before = line.substr(0, at).find_last_not_of(" \t");
    const bool named = at + 1 < line.size() && !isSpace(line[at + 1]) && line[at + 1] != '&';
    if (named && (before == kNowhere || std::string_view(":-,[{?").find(line[before]) != kNowhere)) return true;
  }
  return false;
}

// YAML also ends a line at a lone carriage return, NEL, LS and PS. What follows may be a top-level key.
bool hidesLineBreak(std::string_view line) {
  line.remove_prefix(findUnprintable(line));
  if (line.ends_with("\r\n")) line.remove_suffix(2);
  constexpr std::array<std::string_view, 4> kBreaks{"\r", "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
  return std::any_of(kBreaks.begin(), kBreaks.end(),
                     [line](std::string_view mark) { return line.find(mark) != kNowhere; });
}

Source& checkedForText(Source& source) {
  constexpr std::size_t kSampleBytes = 256;
  if (source.peek(kSampleBytes).find('\0') == kNowhere) return source;
  throw InputError({source.name()}, "this is not text in UTF-8, nor in UTF-16 with a byte order mark");
}

bool isDocumentMark(std::string_view line) { return startsWithWord(line, "---") || startsWithWord(line, "..."); }

}  // namespace

Splitter::Splitter(Source& source, std::size_t sliceBytes)
    : converted_(fromUtf16(source)),
      ahead_(checkedForText(converted_ ? *converted_ : source)),
      sliceBytes_(sliceBytes) {}

bool Splitter::next(Piece& piece) {
  if (!document_ && !findDocument()) return false;
  emit(piece, document_->isBracketed ? cutJson() : cutYaml());
  return true;
}

bool Splitter::findDocument() {
  constexpr std::size_t kEnough = 256;  // JSON may be one endless line
  for (std::string_view start = ahead_.lineAt(0, kEnough); !start.empty(); start = ahead_.lineAt(0, kEnough)) {
    if (start.starts_with(kByteOrderMark)) {
      ahead_.drop(kByteOrderMark.size());
    } else if (isDocumentMark(start)) {
      ahead_.drop(3);
    } else if (start.starts_with(kLogStart)) {
      skipLog();
    } else if (start.starts_with("%YAML ") || (isBlankOrComment(start) && isBlankOrComment(ahead_.lineAt(0)))) {
      ahead_.drop(ahead_.lineAt(0).size());
    } else {
      const bool isJson = startsJson();
      const std::size_t indent = ahead_.skipSpace(0);
      const char first = ahead_.text()[indent];
      const bool isArray = isJson && first == '[';
      document_ = Document{.isJson = isJson,
                           .isBracketed = isJson || startsKyamlList(),
                           .isArray = isArray,
                           .headSize = isArray ? indent + 1 : 0,
                           .inItems = isArray,
                           .isBlock = first != '{' && first != '['};
      return true;
    }
  }
  return false;
}

// A log may hold anything, and if it has no final newline the end mark does not start a line.
void Splitter::skipLog() {
  const Origin start = ahead_.origin();
  for (std::string_view line = ahead_.lineAt(0); !line.empty(); line = ahead_.lineAt(0)) {
    const bool last = line.find(kLogEnd) != kNowhere;
    ahead_.drop(line.size());
    if (last) return;
  }
  cutLog_ = start;
}

// Only as kubectl prints it, which is without comments and with every string in double quotes.
bool Splitter::startsKyamlList() {
  std::size_t at = 0;
  for (const std::string_view start : {"{", "  apiVersion: \"", "  items: [{"}) {
    const std::string_view line = ahead_.lineAt(at, kLongestHead);
    if (!line.starts_with(start)) return false;
    at += line.size();
  }
  return true;
}

bool Splitter::startsJson() {
  std::size_t at = ahead_.skipSpace(0);
  if (ahead_.text().substr(at).starts_with('[')) at = ahead_.skipSpace(at + 1);
  if (!ahead_.text().substr(at).starts_with('{')) return false;
  at = ahead_.skipSpace(at + 1);
  return ahead_.text().substr(at).starts_with('"');
}

// Both cut functions move at_ to the end of the next piece, and return whether the document goes on.
bool Splitter::cutJson() {
  Document& json = *document_;
  const int itemsDepth = json.isArray ? 1 : kItemsDepth;
  for (;;) {
    const bool inHead = json.headSize == 0 && at_ < kLongestHead;
    const int low = json.inItems ? itemsDepth : 0;
    // An array's own bracket is no item's end, so it is passed first.
    if (json.isArray && json.scanner.depth() == 0) {
      json.scanner.scan(ahead_.text(), at_, 0, 1);
      continue;
    }
    if (!json.scanner.scan(ahead_.text(), at_, low, inHead ? kItemDepth : INT_MAX)) {
      if (ahead_.fill()) continue;
      return false;
    }
    if (json.scanner.depth() <= 0) return false;
    if (inHead) {
      findItems();
    } else if (json.scanner.depth() < itemsDepth) {
      json.inItems = false;
    } else if (const std::size_t next = at_ < sliceBytes_ ? kNowhere : ahead_.skipSpace(at_);
               next < ahead_.text().size() && ahead_.text()[next] == ',') {
      at_ = next;
      return true;
    }
  }
}

// The scanner has just opened a bracket at kItemDepth or deeper. It may be a List's first item.
void Splitter::findItems() {
  Document& json = *document_;
  std::string_view before = ahead_.text().substr(0, at_ - 1);
  const auto takeLast = [&before](std::string_view token) {
    while (!before.empty() && isSpace(before.back())) before.remove_suffix(1);
    const bool found = before.ends_with(token);
    if (found) before.remove_suffix(token.size());
    return found;
  };
  if (json.scanner.depth() != kItemDepth || !takeLast("[")) return;
  const std::size_t headSize = before.size() + 1;
  if (!takeLast(":") || !takeLast(json.isJson ? "\"items\"" : "items") || !(takeLast(",") || takeLast("{"))) return;
  json.headSize = headSize;
  json.inItems = true;
}

bool Splitter::cutYaml() {
  // A slice's first line has been looked at, and a document's first line cannot end it.
  bool looked = !document_->head.empty();
  for (std::string_view line = ahead_.lineAt(at_); !line.empty(); line = ahead_.lineAt(at_)) {
    if (!looked) {
      if (line[0] != ' ' && endsYamlDocument(line) && at_ != 0) return false;
      if (document_->inItems && startsSlice(line)) return true;
    }
    looked = false;
    if (document_->inItems && (mayDefineAnchor(line) || hidesLineBreak(line))) document_->staysWhole = true;
    at_ += line.size();
  }
  return false;
}

// Is shown each line that is not indented.
bool Splitter::endsYamlDocument(std::string_view line) {
  Document& yaml = *document_;
  if (startsWithWord(line, "-") || isBlankOrComment(line)) return false;
  if (isDocumentMark(line) || line.starts_with(kLogStart) || line.starts_with(kByteOrderMark)) return true;
  if (!yaml.isBlock) return false;
  if (startsWithWord(line, "{") || line.starts_with("{\"")) return yaml.hasApiVersion || yaml.hasKind || yaml.hasItems;
  yaml.inItems = !yaml.hasItems && startsWithWord(line, kItemsKey) && isBlankOrComment(line.substr(kItemsKey.size()));
  if (yaml.inItems) yaml.headSize = at_ + line.size();
  // Output that was appended to a file has no `---`: it shows as one of these keys coming again.
  if (startsWithKey(line, "apiVersion")) return std::exchange(yaml.hasApiVersion, true);
  if (startsWithKey(line, "kind")) return std::exchange(yaml.hasKind, true);
  return startsWithKey(line, "items") && std::exchange(yaml.hasItems, true);
}

bool Splitter::startsSlice(std::string_view line) {
  Document& yaml = *document_;
  if (!yaml.itemsIndent) {
    if (at_ < yaml.headSize || isBlankOrComment(line)) return false;
    yaml.itemsIndent = line.find_first_not_of(' ');
    yaml.inItems = startsWithWord(line.substr(*yaml.itemsIndent), "-");
    return false;
  }
  return at_ >= sliceBytes_ && !yaml.staysWhole && yaml.headSize <= kLongestHead &&
         line.find_first_not_of(' ') == *yaml.itemsIndent && startsWithWord(line.substr(*yaml.itemsIndent), "-");
}

void Splitter::emit(Piece& piece, bool continued) {
  Document& document = *document_;
  piece.text = document.head;
  piece.text += ahead_.text().substr(0, at_);
  piece.start = ahead_.origin();
  piece.start.line -= static_cast<std::uint32_t>(countNewlines(document.head));
  piece.isJson = document.isJson;
  piece.continued = continued;
  piece.traces = {};
  if (continued && document.head.empty()) document.head = ahead_.text().substr(0, document.headSize);
  if (continued && document.isBracketed) {
    piece.text += document.isArray ? "]" : "]}";
    ++at_;  // the comma
  }
  ahead_.drop(at_);
  at_ = 0;
  if (!continued) document_.reset();
}

}  // namespace ksched::doc
