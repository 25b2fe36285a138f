#include "xes/activity_keys.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "parsing/rows/text.hpp"

namespace knockon::log_readers::xes {
namespace {

using Keys = std::vector<std::string>;

Keys parse_classifier_keys(const Classifier& classifier, const KeySet& sample) {
    // Older writers do not quote a key that contains spaces.
    if (sample.contains(classifier.keys)) return {classifier.keys};
    Keys keys;
    for (auto rest = parsing::trim_blanks(classifier.keys); !rest.empty();
         rest = parsing::trim_blanks(rest)) {
        const bool quoted = rest.front() == '\'';
        rest.remove_prefix(quoted ? 1 : 0);
        const auto key = rest.substr(0, rest.find(quoted ? '\'' : ' '));
        keys.emplace_back(key);
        rest.remove_prefix(std::min(rest.size(), key.size() + 1));
    }
    return keys;
}

Keys select_classifier_keys(const KeySet& sample, const Header& header) {
    std::set<Keys> usable;
    std::set<Keys> named_for_activities;
    for (const Classifier& classifier : header.get_classifiers()) {
        auto keys = parse_classifier_keys(classifier, sample);
        // The lifecycle has a column of its own, which pairs a start with its completion.
        std::erase(keys, event_log::xes::lifecycle_key);
        const bool is_usable = std::ranges::all_of(keys, [&](const std::string& key) {
            return sample.contains(key) && !key.starts_with("org:");
        });
        if (keys.empty() || !is_usable || boost::icontains(classifier.name, "resource")) continue;
        if (boost::icontains(classifier.name, "activit")) named_for_activities.insert(keys);
        usable.insert(std::move(keys));
    }
    const auto& best = named_for_activities.empty() ? usable : named_for_activities;
    return best.size() == 1 ? *best.begin() : Keys{};
}

}  // namespace

Keys select_activity_keys(std::string_view option, const KeySet& sample, const Header& header) {
    const auto key = option.empty() ? event_log::xes::name_key : option;
    if (sample.contains(key)) return {std::string{key}};
    if (option.empty()) return select_classifier_keys(sample, header);
    const auto& classifiers = header.get_classifiers();
    const auto classifier = std::ranges::find(classifiers, option, &Classifier::name);
    return classifier != classifiers.end() ? parse_classifier_keys(*classifier, sample) : Keys{};
}

}  // namespace knockon::log_readers::xes
