// Significance tests for the edges of cascades, independent of the builder's rule.
#pragma once

#include <array>
#include <vector>

#include "chance_test/outliers_by_segment.hpp"
#include "chance_test/recurrence.hpp"

namespace knockon::patterns {

class CascadeLinks final {
public:
    CascadeLinks(const cascade::CascadeSet& cascades, const time::WorkingTime& working_time);
    CascadeLinks(const CascadeLinks&) = delete;
    CascadeLinks& operator=(const CascadeLinks&) = delete;

    Segment get_segment(std::size_t index) const { return outliers_.get_segment(index); }
    const statistics::OutlierTimeSeries& get_time_series() const { return time_series_; }
    const statistics::ChanceModel& get_model() const { return model_; }

    /// Tests each distinct edge of the cascades. Two episodes are linked if a cascade connects
    /// them.
    std::vector<TestedEdge> test_edges() const;

    /// Returns the indices of the cascades that connect the two episodes of `link`.
    std::vector<std::size_t> find_common_cascades(std::size_t source, std::size_t target,
                                                  statistics::EpisodeLink link) const;

private:
    struct EpisodeSummary {
        /// Ascending.
        std::vector<std::size_t> cascades;
        /// The common end time of at least half of the episode's outliers, if there is one.
        std::optional<Time> release_time;
        Duration tolerance{};
        bool is_at_opening = false;
        Time start{};
    };

    /// The indices of a source segment, a target segment and a cascade with that edge.
    using CascadeEdge = std::array<std::uint32_t, 3>;

    static EpisodeSummary summarize_episode(std::span<const OutlierInCascade> episode,
                                            const Calendar& calendar);
    bool is_same_batch(std::size_t source, std::size_t target, statistics::EpisodeLink link) const;
    bool has_edge(std::size_t source, std::size_t target, std::size_t cascade) const;

    OutliersBySegment outliers_;
    statistics::OutlierTimeSeries time_series_;
    statistics::ChanceModel model_;
    std::vector<std::vector<EpisodeSummary>> summaries_;
    /// Ascending.
    std::vector<CascadeEdge> cascade_edges_;
};

}  // namespace knockon::patterns
