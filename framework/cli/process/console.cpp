#include "process/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <chrono>
#include <mutex>
#include <system_error>
#include <utility>

namespace knockon::host::console {
namespace {

using namespace std::chrono_literals;

constexpr int bar_width = 30;
constexpr const char* erase_line = "\r\033[K";

struct Terminal {
    Terminal() { logger.set_pattern("%v"); }

    void clear_bar() {
        if (std::exchange(bar_shown, false)) std::fputs(erase_line, stderr);
    }

    std::mutex mutex;
    spdlog::logger logger{"knockon", std::make_shared<spdlog::sinks::stderr_sink_st>()};
    bool interactive = isatty(STDERR_FILENO) != 0;
    bool bar_shown = false;
    std::chrono::steady_clock::time_point next_draw_time = std::chrono::steady_clock::now() + 400ms;
};

Terminal& get_terminal() {
    static Terminal instance;
    return instance;
}

void write_line(spdlog::level::level_enum level, std::string_view text) {
    const std::lock_guard lock{get_terminal().mutex};
    if (get_terminal().logger.should_log(level)) get_terminal().clear_bar();
    get_terminal().logger.log(level, spdlog::string_view_t{text.data(), text.size()});
}

std::string format_bar(std::uint64_t done, std::uint64_t total) {
    if (total == 0) return fmt::format("{} so far", fmt::group_digits(done));
    const double fraction = std::min(1.0, static_cast<double>(done) / total);
    const auto filled = static_cast<std::size_t>(fraction * bar_width);
    return fmt::format("[{:<{}}] {:3.0f}%", std::string(filled, '#'), bar_width, fraction * 100);
}

}  // namespace

void set_verbosity(Verbosity verbosity) {
    constexpr std::array levels{spdlog::level::warn, spdlog::level::info, spdlog::level::debug};
    get_terminal().logger.set_level(levels[std::to_underlying(verbosity)]);
}

void log_error(std::string_view text) {
    write_line(spdlog::level::err, text);
}
void log_warning(std::string_view text) {
    write_line(spdlog::level::warn, text);
}
void log_info(std::string_view text) {
    write_line(spdlog::level::info, text);
}
void log_detail(std::string_view text) {
    write_line(spdlog::level::debug, text);
}

void show_progress(std::string_view label, std::uint64_t done, std::uint64_t total) {
    Terminal& terminal = get_terminal();
    if (!terminal.interactive || !terminal.logger.should_log(spdlog::level::info)) return;
    const std::lock_guard lock{terminal.mutex};
    const auto now = std::chrono::steady_clock::now();
    if (now < terminal.next_draw_time) return;
    terminal.next_draw_time = now + 100ms;
    terminal.bar_shown = true;
    fmt::print(stderr, "{}{} {}", erase_line, label, format_bar(done, total));
}

void clear_progress() {
    const std::lock_guard lock{get_terminal().mutex};
    get_terminal().clear_bar();
}

void flush_standard_output() {
    const int error = std::fflush(stdout) != 0 ? errno : EIO;
    if (std::ferror(stdout) == 0) return;
    throw std::system_error{error, std::generic_category(), "cannot write to standard output"};
}

}  // namespace knockon::host::console
