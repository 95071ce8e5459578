#pragma once

#include <yaml.h>

#include <new>
#include <string_view>

namespace ksched::doc {

// libyaml's parser, on one event at a time.
class YamlEvents {
 public:
  // `yaml` is UTF-8, and must outlive this.
  explicit YamlEvents(std::string_view yaml) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(yaml.data()), yaml.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  // False if the text is no YAML; parser() then says why.
  bool advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return true;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    return false;
  }

  const yaml_parser_t& parser() const { return parser_; }
  const yaml_event_t& current() const { return event_; }

  // These are empty for an event that has none.
  std::string_view scalar() const {
    if (event_.type != YAML_SCALAR_EVENT) return "";
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }
  std::string_view scalarTag() const { return event_.type == YAML_SCALAR_EVENT ? viewOf(event_.data.scalar.tag) : ""; }
  std::string_view alias() const { return event_.type == YAML_ALIAS_EVENT ? viewOf(event_.data.alias.anchor) : ""; }
  std::string_view anchor() const {
    if (event_.type == YAML_SCALAR_EVENT) return viewOf(event_.data.scalar.anchor);
    if (event_.type == YAML_SEQUENCE_START_EVENT) return viewOf(event_.data.sequence_start.anchor);
    return event_.type == YAML_MAPPING_START_EVENT ? viewOf(event_.data.mapping_start.anchor) : "";
  }

  // A scalar with no quotes and no tag.
  bool atBareScalar() const { return event_.type == YAML_SCALAR_EVENT && event_.data.scalar.plain_implicit != 0; }

 private:
  static std::string_view viewOf(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
  }

  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace ksched::doc
