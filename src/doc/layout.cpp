#include "doc/layout.h"

#include <yaml.h>

#include "base/input_error.h"

namespace ksched::doc {
namespace {

class LayoutReader {
 public:
  LayoutReader(std::string_view text, std::string_view name) : text_(text), name_(name) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    // libyaml counts characters.
    for (std::size_t at = 0; at < text.size(); ++at) {
      if ((static_cast<unsigned char>(text[at]) & 0xc0) != 0x80) offsets_.push_back(at);
    }
    offsets_.push_back(text.size());
  }
  LayoutReader(const LayoutReader&) = delete;
  LayoutReader& operator=(const LayoutReader&) = delete;
  ~LayoutReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::vector<Layout> documents() {
    std::vector<Layout> found;
    while (next() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      next();
      if (Layout root = value(); root.begin != root.end) found.push_back(std::move(root));
    }
    return found;
  }

 private:
  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      throw InputError(concat(name_, ": cannot be edited in place, as it is not plain UTF-8 YAML or JSON: ",
                              parser_.problem != nullptr ? parser_.problem : ""));
    }
    return event_.type;
  }

  static std::string textOf(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
  }

  // The value that starts with the current event.
  Layout value() {
    Layout layout{.begin = offsets_.at(event_.start_mark.index), .end = offsets_.at(event_.end_mark.index)};
    layout.keyBegin = layout.keyEnd = layout.begin;
    if (event_.type == YAML_SCALAR_EVENT) {
      layout.anchor = textOf(event_.data.scalar.anchor);
      const yaml_scalar_style_t style = event_.data.scalar.style;
      if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
        layout.style = Layout::Style::BlockScalar;
        layout.end = text_.find_last_not_of(" \r\n", layout.end - 1) + 1;
      }
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      layout.anchor = textOf(event_.data.sequence_start.anchor);
      const bool flow = event_.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
      while (next() != YAML_SEQUENCE_END_EVENT) layout.children.push_back(value());
      close(layout, flow);
    } else if (event_.type == YAML_MAPPING_START_EVENT) {
      layout.anchor = textOf(event_.data.mapping_start.anchor);
      const bool flow = event_.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
      while (next() != YAML_MAPPING_END_EVENT) layout.children.push_back(member());
      close(layout, flow);
    }
    return layout;
  }

  Layout member() {
    std::string name = event_.type == YAML_SCALAR_EVENT ? textOf(event_.data.scalar.value) : "";
    const Layout key = value();
    next();
    Layout layout = value();
    layout.key = std::move(name);
    layout.keyBegin = key.begin;
    layout.keyEnd = key.end;
    return layout;
  }

  void close(Layout& collection, bool flow) const {
    collection.style = flow ? Layout::Style::Flow : Layout::Style::Block;
    collection.end = flow ? offsets_.at(event_.end_mark.index) : collection.children.back().end;
  }

  std::string_view text_;
  std::string_view name_;
  std::vector<std::size_t> offsets_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace

std::vector<Layout> layoutOf(std::string_view text, std::string_view name) {
  return LayoutReader(text, name).documents();
}

}  // namespace ksched::doc
