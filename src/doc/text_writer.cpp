#include "doc/text_writer.h"

#include <utility>

#include "base/json_string.h"
#include "doc/tree.h"
#include "doc/yaml_writer.h"

namespace ksched::doc {
namespace {

class JsonWriter final : public Writer {
 public:
  JsonWriter(std::string& out, bool indented) : out_(out), indented_(indented) {}

  Writer& key(std::string_view name) override {
    separate();
    appendJsonString(out_, name);
    out_ += indented_ ? ": " : ":";
    afterKey_ = true;
    return *this;
  }
  void scalar(Type type, std::string_view text) override {
    separate();
    if (type == Type::String) {
      appendJsonString(out_, text);
    } else {
      out_ += type == Type::Null ? "null" : text;
    }
    if (depth_ == 0) breakLine();
  }
  void begin(Type container) override {
    separate();
    out_ += container == Type::Array ? '[' : '{';
    ++depth_;
    first_ = true;
  }
  void end(Type container) override {
    --depth_;
    if (!std::exchange(first_, false)) breakLine();
    out_ += container == Type::Array ? ']' : '}';
    if (depth_ == 0) breakLine();
  }

 private:
  void separate() {
    if (std::exchange(afterKey_, false) || depth_ == 0) return;
    if (!std::exchange(first_, false)) out_ += ',';
    breakLine();
  }
  void breakLine() {
    if (!indented_) return;
    out_ += '\n';
    out_.append(2 * depth_, ' ');
  }

  std::string& out_;
  const bool indented_;
  std::size_t depth_ = 0;
  bool first_ = true;
  bool afterKey_ = false;
};

class StreamWriter final : public Writer {
 public:
  StreamWriter(Format format, const Sink& sink) : sink_(sink), writer_(makeWriter(format, bytes_)) {}

  Writer& key(std::string_view name) override {
    writer_->key(name);
    return *this;
  }
  void scalar(Type type, std::string_view text) override { writer_->scalar(type, text); }
  void begin(Type container) override { writer_->begin(container); }
  void end(Type container) override {
    constexpr std::size_t kPartBytes = 64U << 10;
    writer_->end(container);
    if (bytes_.size() >= kPartBytes) drain();
  }
  void drain() {
    sink_(bytes_);
    bytes_.clear();
  }

 private:
  const Sink& sink_;
  std::string bytes_;
  std::unique_ptr<Writer> writer_;
};

}  // namespace

void stream(Format format, const std::function<void(Writer&)>& write, const Sink& sink) {
  StreamWriter out(format, sink);
  write(out);
  out.drain();
}

std::unique_ptr<Writer> makeWriter(Format format, std::string& out) {
  if (format == Format::Yaml) return makeYamlWriter(out);
  return std::make_unique<JsonWriter>(out, format == Format::Json);
}

std::string toString(const Tree& tree, Format format) {
  std::string text;
  makeWriter(format, text)->value(tree);
  return text;
}

}  // namespace ksched::doc
