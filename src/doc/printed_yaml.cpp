#include "doc/printed_yaml.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/json_string.h"
#include "doc/json_text.h"
#include "doc/yaml_scalar.h"

namespace ksched::doc {
namespace {

constexpr std::array<bool, 256> letterSet(std::string_view letters) {
  std::array<bool, 256> set{};
  for (const char letter : letters) set[static_cast<unsigned char>(letter)] = true;
  return set;
}

constexpr auto kCannotStartPlain = letterSet("?:,[]{}#&*!|>'\"%@`");
constexpr auto kInterruptsPlain = letterSet("\n:#\"\\");

bool isIn(const std::array<bool, 256>& set, char letter) { return set[static_cast<unsigned char>(letter)]; }

bool isBlank(char letter) { return letter == ' ' || letter == '\n'; }

// Tabs, other line breaks and control characters have rules of their own. Past ASCII they start with these bytes.
bool hasSpecialCharacters(std::string_view text) {
  for (std::size_t at = findUnprintable(text); at != text.size(); at = findUnprintable(text)) {
    text.remove_prefix(at);
    if ((text[0] & 0x80) == 0 || text[0] == '\xc2' || text[0] == '\xef') return true;
    if (text.starts_with("\xe2\x80\xa8") || text.starts_with("\xe2\x80\xa9")) return true;
    text.remove_prefix(1);
  }
  return false;
}

// The text ends in a newline, at which every scan stops. Each function that takes a value leaves the cursor on the
// first letter of the next line that has content.
class PrintedYaml {
 public:
  PrintedYaml(std::string_view yaml, std::string& json) : at_(yaml.data()), end_(at_ + yaml.size()), json_(json) {}

  bool run() {
    findContent();
    if (column_ == kNone || !(atDash() || atKey())) return false;
    node(kNone, 0);
    json_ += ' ';
    return !gaveUp_ && column_ == kNone;
  }

 private:
  static constexpr std::ptrdiff_t kNone = -1;  // the column at the end of the text
  // Past these, libyaml and its own limits decide.
  static constexpr int kDeepest = 64;
  static constexpr std::ptrdiff_t kLongestKey = 1000;

  struct Run {
    std::string_view text;  // without the spaces after it
    const char* stop;       // a newline, the colon after a key, or a comment
    bool needsEscapes;
  };

  void node(std::ptrdiff_t parent, int depth) {
    if (depth > kDeepest) return giveUp();
    catchUp();
    if (atDash()) return sequence(depth);
    atKey() ? mapping(depth) : scalar(parent);
  }

  void sequence(int depth) {
    const std::ptrdiff_t column = column_;
    for (char before = '['; column_ == column && atDash(); before = ',') {
      json_ += before;
      const char* dash = at_++;
      if (!atLineEnd()) {
        column_ += at_ - dash;
        node(column, depth + 1);
        continue;
      }
      catchUp();
      nextLine();
      if (column_ > column) {
        node(column, depth + 1);
      } else {
        json_ += "null";
      }
    }
    json_ += ']';
  }

  void mapping(int depth) {
    const std::ptrdiff_t column = column_;
    for (char before = '{'; column_ == column; before = ',') {
      json_ += before;
      catchUp();
      if (!key()) return giveUp();
      if (!atLineEnd()) {
        scalar(column);
        continue;
      }
      nextLine();
      if (column_ > column || (column_ == column && atDash())) {
        node(column, depth + 1);
      } else {
        json_ += "null";
      }
    }
    json_ += '}';
  }

  bool key() {
    const char* start = at_;
    if (atQuote()) {
      if (!takeQuoted() || unwrittenLines_ != 0) return false;
      appendJsonString(json_, text_);
    } else {
      if (!startsPlain()) return false;
      const Run run = plainRun();
      if (run.text == "<<" || resolvePlainScalar(run.text, json_)) return false;
      appendString(run);
      at_ = run.stop;
    }
    if (*at_ != ':' || !isBlank(at_[1]) || at_ - start > kLongestKey) return false;
    json_ += *at_++;
    return true;
  }

  void scalar(std::ptrdiff_t parent) {
    if (startsPlain()) return plain(parent);
    if (*at_ == '|') return literal(parent);
    if (atQuote()) {
      if (!takeQuoted()) return giveUp();
      appendJsonString(json_, text_);
    } else if ((*at_ == '{' && at_[1] == '}') || (*at_ == '[' && at_[1] == ']')) {
      json_.append(at_, 2);
      at_ += 2;
    } else {
      return giveUp();
    }
    atLineEnd() ? nextLine() : giveUp();
  }

  void plain(std::ptrdiff_t parent) {
    Run run = plainRun();
    for (bool first = true;; first = false) {
      if (*run.stop == ':') return giveUp();
      const std::size_t lines = unwrittenLines_;
      const char* lineEnd = at_ = run.stop;
      nextLine();
      if (column_ <= parent) break;
      if (std::find(lineEnd, at_, '#') != at_) return giveUp();
      if (first) text_ = run.text;
      fold(unwrittenLines_ - lines);
      run = plainRun();
      text_ += run.text;
      run = {text_, run.stop, true};
    }
    if (!resolvePlainScalar(run.text, json_)) appendString(run);
  }

  Run plainRun() const {
    Run run{.stop = at_, .needsEscapes = false};
    for (const char*& stop = run.stop;; ++stop) {
      while (!isIn(kInterruptsPlain, *stop)) ++stop;
      if (*stop == '\n' || (*stop == ':' && isBlank(stop[1])) || (*stop == '#' && stop[-1] == ' ')) break;
      run.needsEscapes = run.needsEscapes || *stop == '"' || *stop == '\\';
    }
    run.text = {at_, run.stop};
    while (run.text.ends_with(' ')) run.text.remove_suffix(1);
    return run;
  }

  // Into text_.
  bool takeQuoted() {
    const char quote = *at_++;
    text_.clear();
    for (;;) {
      const char* start = at_;
      while (*at_ != quote && *at_ != '\n' && (*at_ != '\\' || quote == '\'')) ++at_;
      std::string_view run(start, at_);
      while (*at_ == '\n' && run.ends_with(' ')) run.remove_suffix(1);
      text_ += run;
      if (*at_ == '\n' || (*at_ == '\\' && at_[1] == '\n')) {
        if (!takeBreakInQuotes()) return false;
      } else if (*at_ == '\\') {
        const std::size_t known = std::string_view("\"\\ nrt").find(at_[1]);
        if (known == std::string_view::npos) return false;
        text_ += "\"\\ \n\r\t"[known];
        at_ += 2;
      } else if (*++at_ == '\'' && quote == '\'') {
        text_ += *at_++;
      } else {
        return true;
      }
    }
  }

  bool takeBreakInQuotes() {
    const bool escaped = *at_ == '\\';
    if (escaped) ++at_;
    std::size_t breaks = 0;
    for (; at_ != end_ && isBlank(*at_); ++at_) breaks += *at_ == '\n' ? 1 : 0;
    unwrittenLines_ += breaks;
    if (!escaped || breaks > 1) fold(breaks);
    return at_ != end_ && at_[-1] == ' ';
  }

  // One line break becomes a space, and of several the first goes.
  void fold(std::size_t breaks) { breaks == 1 ? text_.append(1, ' ') : text_.append(breaks - 1, '\n'); }

  void literal(std::ptrdiff_t parent) {
    const bool strips = *++at_ == '-';
    if (strips) ++at_;
    const char last = *at_++;
    if (last != '\n' || at_ == end_) return giveUp();
    const std::ptrdiff_t indent = spacesAt(at_);
    if (indent <= parent || at_[indent] == '\n') return giveUp();
    text_.clear();
    for (++unwrittenLines_; at_ != end_; ++unwrittenLines_) {
      const std::ptrdiff_t spaces = spacesAt(at_);
      if (spaces < indent && at_[spaces] != '\n') break;
      const char* start = at_ + std::min(spaces, indent);
      at_ = lineAfter(start);
      text_.append(start, at_);
    }
    text_.resize(text_.find_last_not_of('\n') + (strips ? 1 : 2));
    appendJsonString(json_, text_);
    findContent();
  }

  void appendString(const Run& run) {
    if (run.needsEscapes) return appendJsonString(json_, run.text);
    json_ += '"';
    json_ += run.text;
    json_ += '"';
  }

  bool atDash() const { return *at_ == '-' && isBlank(at_[1]); }
  bool atQuote() const { return *at_ == '"' || *at_ == '\''; }
  bool startsPlain() const { return !isIn(kCannotStartPlain, *at_) && !atDash(); }

  bool atKey() {
    if (!atQuote()) return startsPlain() && *plainRun().stop == ':';
    const char* start = at_;
    const std::size_t lines = unwrittenLines_;
    const bool found = takeQuoted() && *at_ == ':';
    at_ = start;
    unwrittenLines_ = lines;
    return found;
  }

  // Passes spaces. What is left of the line may be a comment.
  bool atLineEnd() {
    at_ += spacesAt(at_);
    return *at_ == '\n' || (*at_ == '#' && at_[-1] == ' ');
  }

  static std::ptrdiff_t spacesAt(const char* start) {
    const char* stop = start;
    while (*stop == ' ') ++stop;
    return stop - start;
  }

  const char* lineAfter(const char* at) const {
    if (*at == '\n') return at + 1;
    return static_cast<const char*>(std::memchr(at, '\n', static_cast<std::size_t>(end_ - at))) + 1;
  }

  void nextLine() {
    at_ = lineAfter(at_);
    ++unwrittenLines_;
    findContent();
  }

  // From the start of a line.
  void findContent() {
    for (; at_ != end_; at_ = lineAfter(at_), ++unwrittenLines_) {
      column_ = spacesAt(at_);
      at_ += column_;
      if (*at_ == '\n' || *at_ == '#') continue;
      const std::string_view rest(at_, end_);
      if (column_ == 0 && (rest.starts_with("---") || rest.starts_with("..."))) giveUp();
      return;
    }
    column_ = kNone;
  }

  void catchUp() {
    for (; unwrittenLines_ != 0; --unwrittenLines_) json_ += '\n';
  }

  // Every loop ends as at the end of the text.
  void giveUp() {
    gaveUp_ = true;
    column_ = kNone;
  }

  const char* at_;
  const char* const end_;
  std::string& json_;
  std::ptrdiff_t column_ = kNone;
  std::size_t unwrittenLines_ = 0;  // newlines that the JSON owes, to stay on the YAML's line
  std::string text_;                // of a scalar that is no plain run of the input
  bool gaveUp_ = false;
};

}  // namespace

bool transcodePrinted(std::string_view yaml, std::string& json) {
  json.clear();
  return yaml.ends_with('\n') && !hasSpecialCharacters(yaml) && PrintedYaml(yaml, json).run();
}

}  // namespace ksched::doc
