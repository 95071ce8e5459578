// The baseline for loading: reads a .json file with simdjson, or any other with libyaml, and keeps nothing.
#include <simdjson.h>
#include <yaml.h>

#include <cstdio>
#include <string>

namespace {

bool parsesAsJson(const std::string& path) {
  simdjson::dom::parser parser;
  return parser.load(path).error() == simdjson::SUCCESS;
}

bool parsesAsYaml(const std::string& path) {
  std::FILE* input = std::fopen(path.c_str(), "rb");
  if (input == nullptr) return false;
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_file(&parser, input);
  yaml_event_t event;
  while (yaml_parser_parse(&parser, &event) != 0) {
    if (event.type == YAML_STREAM_END_EVENT) return true;
    yaml_event_delete(&event);
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string path = argc == 2 ? argv[1] : "";
  return (path.ends_with(".json") ? parsesAsJson(path) : parsesAsYaml(path)) ? 0 : 1;
}
