#include "authoring/stage_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <knockon/types.hpp>

#include "authoring/probes.hpp"
#include "loading/registry.hpp"

namespace knockon::host {
namespace {

using InputSet = std::vector<ComplianceInput>;
using InputSetCheck = std::function<void(const InputSet&)>;

/// Returns the types for which the sample rows are semantically valid.
std::vector<std::string> list_sdk_type_names() {
    std::vector<std::string> names;
    for (const auto type :
         {types::log, types::events, types::segments, types::outliers, types::cascades,
          types::patterns, types::calendar, types::table, types::diagram}) {
        names.emplace_back(type().name());
    }
    return names;
}

/// Whether a stage must accept the samples. Samples for two inputs are mutually inconsistent.
bool has_valid_samples(InputSet input_set) {
    std::erase_if(input_set,
                  [](const ComplianceInput& in) { return in.type == types::calendar().name(); });
    return input_set.empty() || (input_set.size() == 1 &&
                                 std::ranges::contains(list_sdk_type_names(), input_set[0].type));
}

std::vector<std::string> list_candidate_types(const PortInfo& port, Registry& registry) {
    if (!port.accepts_any_type()) return port.get_type_names();
    std::vector<std::string> names = list_sdk_type_names();
    std::erase_if(names,
                  [&](const std::string& name) { return registry.find_type(name) == nullptr; });
    return names;
}

/// Returns: each type of the first port with the required ports; the first port twice, if it
/// accepts many inputs; and all ports together.
std::vector<InputSet> list_input_sets(const ComponentUnderTest& subject) {
    InputSet all;
    InputSet required;
    for (const PortInfo& port : subject.component.inputs) {
        all.push_back(
            {list_candidate_types(port, subject.registry)[0], port.has_flag(KNOCKON_PORT_FIRST)});
        if (required.empty() || !port.has_flag(KNOCKON_PORT_OPTIONAL))
            required.push_back(all.back());
    }
    if (all.empty()) return {all};
    std::vector<InputSet> input_sets;
    for (const std::string& type :
         list_candidate_types(subject.component.inputs[0], subject.registry)) {
        input_sets.emplace_back(required)[0].type = type;
    }
    if (subject.component.inputs[0].has_flag(KNOCKON_PORT_MANY)) {
        input_sets.push_back(required);
        input_sets.back().insert(input_sets.back().begin(), required[0]);
    }
    if (all.size() > required.size()) input_sets.push_back(all);
    return input_sets;
}

std::string format_input_set(const InputSet& input_set) {
    std::vector<std::string> types;
    for (const ComplianceInput& input : input_set) types.push_back(input.type);
    return input_set.empty() ? "its options" : join_strings(types, " + ");
}

class StageChecks final {
public:
    explicit StageChecks(const ComponentUnderTest& subject) : subject_{subject} {}

    std::string check_empty_input() const {
        const auto run = [&](const InputSet& input_set) {
            ComplianceRun{subject_, {.inputs = input_set, .empty = true}}.run_to_completion();
        };
        return for_each_input_set("it succeeds on empty", run, /*uses_rows=*/false);
    }

    std::string check_batch_sizes() const {
        if ((subject_.component.abi.flags & KNOCKON_FRAMED) != 0) {
            throw CheckSkipped{"it declares that its files record each batch"};
        }
        return for_each_input_set(
            "the same output at 1, 7 and 4096 rows a batch, from", [&](const InputSet& input_set) {
                const RecordedOutputs expected = record_baseline({.inputs = input_set});
                for (const auto& [rows, threads] : {std::pair{7U, 3U}, std::pair{1U, 1U}}) {
                    ComplianceRun compliance_run{
                        subject_, {.inputs = input_set, .batch_rows = rows, .threads = threads}};
                    compliance_run.run_to_completion();
                    const std::string violation =
                        describe_first_difference(expected, compliance_run.collect_outputs());
                    if (violation.empty()) continue;
                    throw Mismatch{fmt::format("with --batch-size {} --threads {}, {}", rows,
                                               threads, violation)};
                }
            });
    }

    std::string check_save_and_restore() const {
        const KnockonStageMethods& methods = subject_.component.methods;
        if (methods.save == nullptr)
            throw CheckSkipped{"it has no save(), so it does not support checkpoints"};
        if (methods.restore == nullptr) throw Mismatch{"it has save() but no restore()"};
        return for_each_input_set(
            "the same output when resumed, from", [&](const InputSet& input_set) {
                const CompliancePlan plan{.inputs = input_set, .live = true, .batch_rows = 7};
                const RecordedOutputs expected = record_baseline(plan);
                for (std::size_t pull_count = 1; pull_count < sample_part_count; ++pull_count) {
                    if (check_resume(plan, pull_count, expected) || pull_count > 1) continue;
                    throw CheckSkipped{"it ends at its first pull"};
                }
            });
    }

private:
    /// A contract violation, regardless of the validity of the samples.
    class Mismatch final : public std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    RecordedOutputs record_baseline(const CompliancePlan& plan) const {
        ComplianceRun compliance_run{subject_, plan};
        if (plan.inputs.empty() && compliance_run.get_tested_stage().unbounded)
            throw CheckSkipped{"it may never end"};
        compliance_run.run_to_completion();
        RecordedOutputs outputs = compliance_run.collect_outputs();
        if (outputs.empty()) throw CheckSkipped{"it has no output to compare"};
        return outputs;
    }

    /// Returns false if the sources end within `pull_count` pulls.
    bool check_resume(const CompliancePlan& plan, std::size_t pull_count,
                      const RecordedOutputs& expected) const {
        ComplianceRun before{subject_, plan};
        if (!before.run_until_checkpoint(pull_count)) return false;
        ComplianceRun after{subject_, plan};
        after.restore_state(before);
        after.run_to_completion();
        const std::string violation = describe_first_difference(
            expected,
            concatenate_outputs(before.collect_outputs(), after.collect_outputs(), expected));
        if (violation.empty()) return true;
        throw Mismatch{fmt::format("when resumed after pull {}, {}", pull_count, violation)};
    }

    /// Returns the reason if the check was skipped for `input_set`.
    static std::optional<std::string> try_check(const InputSet& input_set,
                                                const InputSetCheck& function, bool uses_rows) {
        try {
            function(input_set);
            return std::nullopt;
        } catch (const CheckSkipped& reason) {
            return reason.what();
        } catch (const std::runtime_error& error) {
            const bool is_violation = dynamic_cast<const Mismatch*>(&error) != nullptr ||
                                      std::strstr(error.what(), "malformed batch") != nullptr;
            if (uses_rows && !is_violation && !has_valid_samples(input_set)) {
                return fmt::format("it rejects the generated rows: {}", error.what());
            }
            throw std::runtime_error{
                fmt::format("on {}: {}", format_input_set(input_set), error.what())};
        }
    }

    std::string for_each_input_set(const char* success_message, const InputSetCheck& function,
                                   bool uses_rows = true) const {
        std::vector<std::string> passed;
        std::vector<std::string> skipped;
        std::string first_reason;
        for (const InputSet& input_set : list_input_sets(subject_)) {
            const auto reason = try_check(input_set, function, uses_rows);
            (reason ? skipped : passed).push_back(format_input_set(input_set));
            if (reason && first_reason.empty()) first_reason = *reason;
        }
        if (passed.empty()) throw CheckSkipped{first_reason};
        std::string message = fmt::format("{} {}", success_message, join_strings(passed));
        if (skipped.empty()) return message;
        return fmt::format("{}\nnot checked on {} ({})", message, join_strings(skipped),
                           first_reason);
    }

    const ComponentUnderTest& subject_;
};

}  // namespace

void check_stage(const ComponentUnderTest& subject, const CheckRunner& runner) {
    const StageChecks checks{subject};
    if (!subject.component.inputs.empty()) {
        runner.run_check("empty input", [&] { return checks.check_empty_input(); });
    }
    runner.run_check("batch sizes", [&] { return checks.check_batch_sizes(); });
    runner.run_check("save and restore", [&] { return checks.check_save_and_restore(); });
}

}  // namespace knockon::host
