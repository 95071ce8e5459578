#include "live/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "base/input_error.h"

namespace ksched::live {
namespace {

constexpr std::size_t kReadBytes = 4096;
// The path of a socket has room for 104 bytes on macOS.
constexpr std::size_t kLongestTemporaryFolder = 72;

// For mkstemp and mkdtemp.
std::string temporaryPattern() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string_view folder = chosen != nullptr ? chosen : "";
  return concat(folder.starts_with('/') && folder.size() <= kLongestTemporaryFolder ? folder : "/tmp",
                "/kschedctl-XXXXXX");
}

InputError noTemporaryFile(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  return InputError(concat("cannot write in ", path.substr(0, path.rfind('/')),
                           ", as reading a live cluster must: ", cause, ". Name another folder in TMPDIR"));
}

void openPipe(Descriptor& reading, Descriptor& writing) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
  reading.reset(ends[0]);
  writing.reset(ends[1]);
}

// All that the forked processes need. They may not allocate, as another of our threads could hold the heap's lock.
struct Launch {
  std::vector<char*> argv;
  bool sharesInput = false;
  bool sharesErrors = false;
  int errors = -1;
  Descriptor output;
  Descriptor lifeline;
  Descriptor failure;  // gets errno if the program cannot start
  sigset_t signalMask{};
  std::string folder;
  sockaddr_un address{};
};

void reportFailure(const Launch& launch) {
  const int error = errno;
  [[maybe_unused]] const auto written = write(launch.failure.number(), &error, sizeof error);
}

[[noreturn]] void becomeProgram(const Launch& launch) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // `killall -9` ends the guardian too, which has our name
#endif
  dup2(launch.output.number(), STDOUT_FILENO);
  if (!launch.sharesErrors) dup2(launch.errors, STDERR_FILENO);
  if (!launch.sharesInput) dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  std::signal(SIGPIPE, SIG_DFL);
  sigprocmask(SIG_SETMASK, &launch.signalMask, nullptr);
  execvp(launch.argv[0], launch.argv.data());
  reportFailure(launch);
  _exit(EXIT_FAILURE);
}

// The process that listens there, or 0. It is not our program if that is a wrapper script without `exec`.
pid_t listenerAt(const sockaddr_un& address) {
  Descriptor probe;
  probe.reset(socket(AF_UNIX, SOCK_STREAM, 0));
  if (connect(probe.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return 0;
#ifdef __APPLE__
  pid_t peer = 0;
  socklen_t size = sizeof peer;
  return getsockopt(probe.number(), SOL_LOCAL, LOCAL_PEERPID, &peer, &size) == 0 ? peer : 0;
#else
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(probe.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
#endif
}

void removeSocket(const Launch& launch) {
  if (launch.folder.empty()) return;
  if (const pid_t listener = listenerAt(launch.address); listener > 0) kill(listener, SIGKILL);
  unlink(launch.address.sun_path);
  rmdir(launch.folder.c_str());
}

// Runs with every signal blocked.
[[noreturn]] void becomeGuardian(Launch& launch) {
  std::signal(SIGCHLD, SIG_DFL);  // so the program's pid stays its own until we wait for it
  const pid_t program = fork();
  if (program == 0) becomeProgram(launch);
  if (program < 0) reportFailure(launch);
  // The program stays in our process group, where it may read the terminal. The guardian must survive that group.
  setsid();
  launch.output.reset();
  launch.failure.reset();
  if (program > 0) {
    char nothing = 0;
    [[maybe_unused]] const auto count = read(launch.lifeline.number(), &nothing, 1);
    kill(program, SIGKILL);
    waitpid(program, nullptr, 0);
  }
  removeSocket(launch);
  _exit(EXIT_SUCCESS);
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
  if (number_ >= 0) fcntl(number_, F_SETFD, FD_CLOEXEC);
}

Child::Child(std::vector<std::string> arguments, Terminal terminal, std::string_view socketName) {
  // A file, unlike a pipe, needs no reader to keep the program from blocking.
  std::string errorsPath = temporaryPattern();
  errors_.reset(mkstemp(errorsPath.data()));
  if (errors_.number() < 0) throw noTemporaryFile(errorsPath);
  unlink(errorsPath.c_str());

  const auto shares = [terminal](int stream) { return terminal == Terminal::Shared && isatty(stream) != 0; };
  Launch launch{.sharesInput = shares(STDIN_FILENO), .sharesErrors = shares(STDERR_FILENO), .errors = errors_.number()};
  Descriptor failure;
  openPipe(output_, launch.output);
  openPipe(launch.lifeline, lifeline_);
  openPipe(failure, launch.failure);
  if (!socketName.empty()) {
    launch.folder = temporaryPattern();
    if (mkdtemp(launch.folder.data()) == nullptr) throw noTemporaryFile(launch.folder);
    socket_ = concat(launch.folder, '/', socketName);
    arguments.back() += socket_;
    launch.address.sun_family = AF_UNIX;
    socket_.copy(launch.address.sun_path, sizeof launch.address.sun_path - 1);
  }
  for (std::string& argument : arguments) launch.argv.push_back(argument.data());
  launch.argv.push_back(nullptr);

  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &launch.signalMask);
  guardian_ = fork();
  if (guardian_ == 0) {
    lifeline_.reset();
    becomeGuardian(launch);
  }
  if (guardian_ < 0) {
    reportFailure(launch);
    removeSocket(launch);
  }
  launch.failure.reset();
  int error = 0;
  const bool failed = read(failure.number(), &error, sizeof error) > 0;
  pthread_sigmask(SIG_SETMASK, &launch.signalMask, nullptr);
  if (!failed) return;
  stop();
  throw std::system_error(error, std::generic_category());
}

void Child::stop() {
  lifeline_.reset();
  while (guardian_ > 0 && waitpid(guardian_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<std::string> Child::readLine(Clock::time_point deadline) {
  constexpr std::chrono::milliseconds kLongestPoll = std::chrono::hours(1);
  std::array<char, kReadBytes> buffer{};
  while (unread_.find('\n') == std::string::npos) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return std::nullopt;
    pollfd readable{output_.number(), POLLIN, 0};
    if (poll(&readable, 1, static_cast<int>(std::min(left, kLongestPoll).count())) <= 0) continue;
    const ssize_t count = read(output_.number(), buffer.data(), buffer.size());
    if (count <= 0) return std::nullopt;
    unread_.append(buffer.data(), count);
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

std::string Child::errors() const {
  std::string text(kReadBytes, '\0');
  text.resize(std::max<ssize_t>(0, pread(errors_.number(), text.data(), text.size(), 0)));
  return text;
}

}  // namespace ksched::live
