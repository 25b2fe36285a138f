// Seeded event streams, and a background process for tests of live pipelines.
#pragma once

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <random>
#include <thread>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {

inline constexpr std::int64_t hour = 3600;
inline constexpr std::int64_t day = 24 * hour;

struct TestEvent {
    std::int64_t time;  ///< Seconds from the start of 2024.
    std::string case_id;
    std::string activity;
    std::string lifecycle = "complete";

    std::string format_time() const {
        return fmt::format("{:%FT%T}Z", fmt::gmtime(1'704'067'200 + time));
    }

    std::string format_json() const {
        return fmt::format(R"({{"case":"{}","activity":"{}","time":"{}","lifecycle":"{}",)"
                           R"("resource":"r{}","amount":{}}})"
                           "\n",
                           case_id, activity, format_time(), lifecycle, time / 600 % 3, time % 97);
    }
};

using TestEvents = std::vector<TestEvent>;

struct StreamSpec {
    int case_count = 2000;  ///< One case starts every hour.
    bool has_disruptions = true;
    bool has_start_events = false;
    std::int64_t max_lateness = 0;  ///< The maximum arrival delay, in seconds.
};

/// Each case has activities A to E. Segment durations are 1 to 3 hours, in multiples of 10 minutes
/// so that many timestamps tie. In every 400 cases, 20 consecutive ones take 12 hours longer in B
/// -> C and in C -> D.
inline TestEvents generate_events(const StreamSpec& spec) {
    std::mt19937 random{7};
    std::vector<std::pair<std::int64_t, TestEvent>> arrivals;
    const auto add_event = [&](const TestEvent& event) {
        arrivals.emplace_back(event.time + random() % (spec.max_lateness + 1), event);
    };
    for (int number = 0; number < spec.case_count; ++number) {
        const bool is_disrupted = spec.has_disruptions && number % 400 >= 300 && number % 400 < 320;
        std::int64_t time = number * hour;
        for (const std::string activity : {"A", "B", "C", "D", "E"}) {
            const std::string id = fmt::format("c{}", number);
            if (is_disrupted && (activity == "C" || activity == "D")) time += 12 * hour;
            if (spec.has_start_events && random() % 4 > 0)
                add_event({time - 600, id, activity, "start"});
            add_event({time, id, activity});
            time += hour + 600 * static_cast<std::int64_t>(random() % 13);
        }
    }
    std::ranges::stable_sort(arrivals, {}, [](const auto& arrival) { return arrival.first; });
    TestEvents events;
    for (auto& arrival : arrivals) events.push_back(std::move(arrival.second));
    return events;
}

/// Formats the events between the fractions `from` and `to` of the list.
inline std::string format_jsonl(const TestEvents& events, double from = 0, double to = 1) {
    std::string text;
    const auto to_index = [&](double fraction) {
        return static_cast<std::size_t>(fraction * events.size());
    };
    for (std::size_t i = to_index(from); i < to_index(to); ++i) text += events[i].format_json();
    return text;
}

inline void append_to_file(const Workspace& workspace, std::string_view name,
                           std::string_view text) {
    std::ofstream{workspace.get_path(name), std::ios::app} << text;
}

inline std::string read_file_or_empty(const Workspace& workspace, std::string_view name) {
    return workspace.has_file(name) ? workspace.read_text(name) : "";
}

inline bool contains_text(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline bool wait_until(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{60};
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }
    return true;
}

inline constexpr std::array live_outputs{"alerts.jsonl", "cascades.jsonl", "standalone.jsonl",
                                         "patterns.jsonl", "late.jsonl"};

/// `case_timeout` is short enough for cascades to close before the test streams end.
inline const std::string live_command =
    "knockon run live --set segments.case_timeout=3d --set log.allowed_lateness=1h ";

inline void check_same_outputs(const Workspace& workspace, const std::string& a,
                               const std::string& b) {
    for (const std::string name : live_outputs) {
        const std::string difference =
            workspace.run_shell(fmt::format("diff {0}/{2} {1}/{2} 2>&1 | head -5", a, b, name))
                .stdout_text;
        INFO(name << ": " << difference);
        CHECK(difference.empty());
    }
    CHECK_FALSE(workspace.read_text(a + "/cascades.jsonl").empty());
}

/// Runs one command, with its standard error appended to `messages.txt`.
class BackgroundProcess final {
public:
    BackgroundProcess(const Workspace& workspace, const std::string& command) {
        const std::string script = fmt::format(
            "cd '{}' && PATH='{}':$PATH && exec {} 2>>messages.txt", workspace.get_path().string(),
            (get_build_directory() / "bin").string(), command);
        pid_ = fork();
        if (pid_ == 0) _exit(execlp("bash", "bash", "-c", script.c_str(), nullptr));
        REQUIRE(pid_ > 0);
    }
    BackgroundProcess(const BackgroundProcess&) = delete;
    BackgroundProcess& operator=(const BackgroundProcess&) = delete;
    ~BackgroundProcess() { stop_with_signal(SIGKILL); }

    /// The exit status, or -1 if the signal killed it.
    int stop_with_signal(int signal) {
        if (pid_ <= 0) return -1;
        kill(pid_, signal);
        int status = 0;
        waitpid(std::exchange(pid_, 0), &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

private:
    pid_t pid_ = 0;
};

}  // namespace knockon::test
