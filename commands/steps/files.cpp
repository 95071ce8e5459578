#include "commands/steps/files.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/input_error.h"

namespace ksched::commands {
namespace {

// Holds back Ctrl-C and its like, so that no temporary file is left behind.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// A standard stream may lead to a log file, which must keep what it has.
bool isOpenStream(std::string_view path) { return path.starts_with("/dev/std") || path.starts_with("/dev/fd/"); }

// With `isNew`, the file must not exist, and its bytes reach the disk.
std::error_code putBytes(const std::string& path, std::string_view content, bool isNew) {
  std::FILE* file = std::fopen(path.c_str(), isNew ? "wx" : "a");
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 && (!isNew || fsync(fileno(file)) == 0);
  const std::error_code error(written ? 0 : errno, std::generic_category());
  std::fclose(file);
  return error;
}

std::error_code replaceFile(const std::string& path, std::string_view content, std::filesystem::file_status old) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return error;
  const std::string temporary = concat(target.string(), ".new", getpid());
  const SignalsHeld held;
  error = putBytes(temporary, content, true);
  if (!error && fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  if (!error) fs::rename(temporary, target, error);
  if (error) std::remove(temporary.c_str());
  return error;
}

}  // namespace

std::string readFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(concat(path, ": cannot read: ", std::strerror(errno)));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

bool hasContent(const std::string& path) {
  std::error_code error;
  return !isOpenStream(path) && std::filesystem::is_regular_file(path, error) &&
         !std::filesystem::is_empty(path, error);
}

void writeFile(const std::string& path, std::string_view content) {
  std::error_code error;
  const std::filesystem::file_status old = std::filesystem::status(path, error);
  const bool replaceable =
      !isOpenStream(path) && (!std::filesystem::exists(old) || std::filesystem::is_regular_file(old));
  error = replaceable ? replaceFile(path, content, old) : putBytes(path, content, false);
  if (error) throw InputError(concat(path, ": cannot write: ", error.message()));
}

}  // namespace ksched::commands
