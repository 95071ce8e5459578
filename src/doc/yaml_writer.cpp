#include "doc/yaml_writer.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "doc/tree.h"
#include "doc/yaml_scalar.h"

namespace ksched::doc {
namespace {

// Whether some YAML reader would take the bare text for anything but this string. Whatever starts as a number does
// is quoted: readers differ on times, dates and octal numbers.
bool needsQuotes(std::string_view text) {
  const auto isPrintableAscii = [](char letter) { return letter >= ' ' && letter <= '~'; };
  std::string json;
  return resolvePlainScalar(text, json) || text.find_first_of("0123456789+-.=<?") == 0 ||
         !std::all_of(text.begin(), text.end(), isPrintableAscii);
}

// yaml-cpp would write these as they are. A reader would fold the line breaks as it does newlines, and refuse DEL.
bool needsEscapes(std::string_view text) {
  return text.find("\u2028") != std::string_view::npos || text.find("\u2029") != std::string_view::npos ||
         text.find('\x7f') != std::string_view::npos;
}

// Most text is words and names, which stand as they are.
bool isPlainPhrase(std::string_view text) {
  const auto isLetter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
  const auto isHarmless = [&](char letter) {
    return isLetter(letter) || (letter >= '-' && letter <= '9') || letter == ' ';
  };
  return !text.empty() && isLetter(text.front()) && text.back() != ' ' && std::ranges::all_of(text, isHarmless);
}

// Lays out the blocks itself, as yaml-cpp takes microseconds for each value, and leaves the quoting to it.
class YamlWriter final : public Writer {
 public:
  explicit YamlWriter(std::string& out) : out_(out) {}

  Writer& key(std::string_view name) override {
    constexpr std::size_t kLongestPlainKey = 1024;
    startEntry();
    const std::size_t start = out_.size();
    appendString(name);
    if (out_.size() - start > kLongestPlainKey) {
      out_.insert(start, "? ");
      breakLine();
    }
    out_ += ':';
    return *this;
  }

  void scalar(Type type, std::string_view text) override {
    startValue();
    if (!open_.empty()) out_ += ' ';
    type == Type::String ? appendString(text) : append(out_, type == Type::Null ? "~" : text);
    if (open_.empty()) out_ += '\n';
  }

  void begin(Type container) override {
    startValue();
    open_.push_back({container});
  }

  void end(Type container) override {
    const bool isEmpty = open_.back().isEmpty;
    open_.pop_back();
    if (isEmpty) out_ += concat(open_.empty() ? "" : " ", container == Type::Array ? "[]" : "{}");
    if (open_.empty()) out_ += '\n';
  }

 private:
  struct Block {
    Type type;
    bool isEmpty = true;
  };

  void breakLine() {
    out_ += '\n';
    out_.append(2 * (open_.size() - 1), ' ');
  }

  void startEntry() {
    if (!std::exchange(open_.back().isEmpty, false)) return breakLine();
    if (open_.size() == 1) return;
    const bool followsDash = open_.back().type == Type::Object && open_[open_.size() - 2].type == Type::Array;
    followsDash ? append(out_, ' ') : breakLine();
  }

  void startValue() {
    if (open_.empty() || open_.back().type != Type::Array) return;
    startEntry();
    out_ += '-';
  }

  void appendString(std::string_view text) {
    constexpr std::size_t kMostRemembered = 4096;
    const bool isQuoted = needsQuotes(text);
    if (!isQuoted && isPlainPhrase(text)) return append(out_, text);
    if (written_.size() == kMostRemembered) written_.clear();
    const auto [entry, isNew] = written_.try_emplace(std::string(text));
    if (isNew) {
      YAML::Emitter emitter;
      if (isQuoted) emitter << YAML::DoubleQuoted;
      if (needsEscapes(text)) emitter << YAML::EscapeNonAscii;
      entry->second = (emitter << entry->first).c_str();
    }
    out_ += entry->second;
  }

  std::string& out_;
  std::vector<Block> open_;
  std::unordered_map<std::string, std::string> written_;
};

}  // namespace

std::unique_ptr<Writer> makeYamlWriter(std::string& out) { return std::make_unique<YamlWriter>(out); }

}  // namespace ksched::doc
