#include "doc/layout.h"

#include <utility>

#include "base/input_error.h"
#include "base/utf8.h"
#include "doc/yaml_events.h"

namespace ksched::doc {
namespace {

class LayoutReader {
 public:
  LayoutReader(std::string_view text, std::string_view name) : text_(text), name_(name), events_(text) {
    // libyaml counts characters.
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (!continuesCharacter(text[at])) offsets_.push_back(at);
    }
    offsets_.push_back(text.size());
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
    if (!events_.advance()) {
      throw InputError(concat(
          name_, ": cannot be edited in place, as it is not plain UTF-8 YAML or JSON: ", events_.parser().problem));
    }
    return event_.type;
  }

  // The value that starts with the current event.
  Layout value() {
    Layout layout{.begin = offsets_.at(event_.start_mark.index), .end = offsets_.at(event_.end_mark.index)};
    layout.keyBegin = layout.keyEnd = layout.begin;
    layout.anchor = events_.anchor();
    if (event_.type == YAML_SCALAR_EVENT) {
      const yaml_scalar_style_t style = event_.data.scalar.style;
      if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
        layout.style = Layout::Style::BlockScalar;
        layout.end = text_.find_last_not_of(" \r\n", layout.end - 1) + 1;
      }
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      const bool flow = event_.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
      while (next() != YAML_SEQUENCE_END_EVENT) layout.children.push_back(value());
      close(layout, flow);
    } else if (event_.type == YAML_MAPPING_START_EVENT) {
      const bool flow = event_.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
      while (next() != YAML_MAPPING_END_EVENT) layout.children.push_back(member());
      close(layout, flow);
    }
    return layout;
  }

  Layout member() {
    std::string name(events_.scalar());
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
  YamlEvents events_;
  const yaml_event_t& event_ = events_.current();
};

}  // namespace

std::vector<Layout> layoutOf(std::string_view text, std::string_view name) {
  return LayoutReader(text, name).documents();
}

}  // namespace ksched::doc
