#include "doc/yaml_writer.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <optional>
#include <ostream>
#include <streambuf>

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

class StringSink final : public std::streambuf {
 public:
  explicit StringSink(std::string& out) : out_(out) {}

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    out_.append(text, static_cast<std::size_t>(size));
    return size;
  }

 private:
  std::string& out_;
};

class YamlWriter final : public Writer {
 public:
  explicit YamlWriter(std::string& out) : out_(out), sink_(out), stream_(&sink_), emitter_(stream_) {}

  Writer& key(std::string_view name) override {
    scalar(Type::String, name);
    return *this;
  }
  void scalar(Type type, std::string_view text) override {
    openPending();
    if (type == Type::Null) {
      emitter_ << YAML::Null;
    } else {
      if (type == Type::String && needsQuotes(text)) emitter_ << YAML::DoubleQuoted;
      if (needsEscapes(text)) emitter_ << YAML::EscapeNonAscii;
      emitter_ << std::string(text);
    }
    if (depth_ == 0) out_ += '\n';
  }
  void begin(Type container) override {
    openPending();
    pending_ = container;
    ++depth_;
  }
  void end(Type container) override {
    if (pending_) emitter_ << YAML::Flow;
    openPending();
    emitter_ << (container == Type::Array ? YAML::EndSeq : YAML::EndMap);
    if (--depth_ == 0) out_ += '\n';
  }

 private:
  // A container opens late, so that an empty one can stay on its key's line.
  void openPending() {
    if (pending_) emitter_ << (*pending_ == Type::Array ? YAML::BeginSeq : YAML::BeginMap);
    pending_.reset();
  }

  std::string& out_;
  StringSink sink_;
  std::ostream stream_;
  YAML::Emitter emitter_;
  std::optional<Type> pending_;
  std::size_t depth_ = 0;
};

}  // namespace

std::unique_ptr<Writer> makeYamlWriter(std::string& out) { return std::make_unique<YamlWriter>(out); }

}  // namespace ksched::doc
