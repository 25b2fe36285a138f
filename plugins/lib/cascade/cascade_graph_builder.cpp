#include "cascade/cascade_graph_builder.hpp"

#include <algorithm>

namespace knockon::cascade {
namespace {

/// Latest heat first; ties go to the smaller segment, then to the smaller cascade id.
bool is_preferred(const CascadeNode* a, const CascadeNode* b) {
    if (a->heat != b->heat) return a->heat > b->heat;
    if (a->get_segment() != b->get_segment()) return a->get_segment() < b->get_segment();
    return a->cascade->id < b->cascade->id;
}

}  // namespace

const CascadeNode& CascadeGraphBuilder::add_outlier(const KnockonOutlier& outlier, Time start) {
    advance_to(start);
    const Segment segment = Outlier{&outlier}.segment();
    const Keys keys = rule_.keys(&outlier);

    related_.clear();
    CascadeNode* node = judge_nodes(outlier, active_nodes_.get_segment_nodes(segment));
    if (node == nullptr) {
        judge_nodes(outlier, active_nodes_.find_candidates(segment, keys));
        node = related_.empty() ? &get_or_add_node(open_cascade(), segment, start)
                                : &join_related(segment, start);
    }
    node->add_outlier(&outlier);
    active_nodes_.set_heat(*node, node->is_active ? start - (start - node->heat) / 4 : start);
    active_nodes_.index_keys(*node, keys);
    apply_limits(*node->cascade, start);
    return *node;
}

void CascadeGraphBuilder::apply_limits(Cascade& cascade, Time now) {
    cascade.open_time = std::min(cascade.open_time, now);
    if (++cascade.outlier_count < limits_.max_outliers &&
        now - cascade.open_time < limits_.max_duration) {
        return;
    }
    cascade.has_reached_limit = true;
    limit_time_ = now;
    if (!std::ranges::contains(limited_ids_, cascade.id)) limited_ids_.push_back(cascade.id);
}

void CascadeGraphBuilder::close_limited_cascades() {
    for (const std::int64_t id : std::exchange(limited_ids_, {})) {
        const auto found = open_cascades_.find(id);
        if (found == open_cascades_.end()) continue;  // Merged into another.
        for (const auto& entry : found->second->nodes) active_nodes_.deactivate_node(*entry.second);
        close_cascade(*found->second, limit_time_);
    }
}

void CascadeGraphBuilder::close_cascade(const Cascade& cascade, Time close_time) {
    if (!cascade.is_standalone()) update_active_count(close_time, -1);
    listener_.on_close(cascade, close_time);
    open_cascades_.erase(open_cascades_.find(cascade.id));
}

void CascadeGraphBuilder::advance_to(Time now) {
    if (!limited_ids_.empty() && now > limit_time_) close_limited_cascades();
    while (CascadeNode* node = active_nodes_.find_min_heat_node()) {
        const Time expiry = node->heat + threshold_;
        if (now < expiry) return;
        active_nodes_.deactivate_node(*node);
        if (node->cascade->active_node_count == 0) close_cascade(*node->cascade, expiry);
    }
}

MemberSlots CascadeGraphBuilder::get_member_slots() {
    MemberSlots slots;
    for (auto& [id, cascade] : open_cascades_) cascade->append_member_slots(slots);
    return slots;
}

CascadeNode* CascadeGraphBuilder::judge_nodes(const KnockonOutlier& outlier,
                                              const std::vector<CascadeNode*>& nodes) {
    if (nodes.empty()) return nullptr;
    judged_.assign(nodes.begin(), nodes.end());
    verdicts_.resize(nodes.size());
    rule_.judge(&outlier, judged_, verdicts_);

    CascadeNode* absorber = nullptr;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (verdicts_[i] == Verdict::unrelated) continue;
        related_.push_back(nodes[i]);
        if (verdicts_[i] != Verdict::absorb) continue;
        if (absorber == nullptr || is_preferred(nodes[i], absorber)) absorber = nodes[i];
    }
    return absorber;
}

CascadeNode& CascadeGraphBuilder::join_related(Segment segment, Time start) {
    Cascade* cascade = (*std::ranges::min_element(related_, is_preferred))->cascade;
    std::vector<Segment> sources;
    std::vector<Cascade*> other_cascades;
    for (const CascadeNode* node : related_) {
        const bool in_other_cascade = node->cascade != cascade;
        if (in_other_cascade && on_multiple_ != OnMultiple::merge) continue;
        if (in_other_cascade && !std::ranges::contains(other_cascades, node->cascade)) {
            other_cascades.push_back(node->cascade);
        }
        if (node->get_segment() != segment) sources.push_back(node->get_segment());
    }
    for (Cascade* other : other_cascades) cascade = &merge_cascades(*cascade, *other, start);

    CascadeNode& node = get_or_add_node(*cascade, segment, start);
    node.sources.insert(sources.begin(), sources.end());
    return node;
}

/// Moves the nodes of the smaller cascade into the larger, which gets the smaller of the two ids.
Cascade& CascadeGraphBuilder::merge_cascades(Cascade& a, Cascade& b, Time now) {
    if (a.nodes.size() < b.nodes.size()) return merge_cascades(b, a, now);
    const int previous_count = !a.is_standalone() + !b.is_standalone();
    for (auto& [segment, node] : b.nodes) {
        std::unique_ptr<CascadeNode>& target_node = a.nodes[segment];
        if (!target_node) {
            node->cascade = &a;
            a.active_node_count += node->is_active ? 1 : 0;
            target_node = std::move(node);
            continue;
        }
        const bool is_active = target_node->is_active || node->is_active;
        active_nodes_.deactivate_node(*target_node);
        active_nodes_.deactivate_node(*node);
        target_node->merge_node(*node);
        if (is_active)
            active_nodes_.set_heat(*target_node, std::max(target_node->heat, node->heat));
    }
    update_active_count(now, !a.is_standalone() - previous_count);

    a.outlier_count += b.outlier_count;
    a.open_time = std::min(a.open_time, b.open_time);
    const auto [min_id, max_id] = std::minmax({a.id, b.id});
    if (a.id != min_id) std::swap(open_cascades_[min_id], open_cascades_[max_id]);
    a.id = min_id;
    open_cascades_.erase(max_id);
    return a;
}

CascadeNode& CascadeGraphBuilder::get_or_add_node(Cascade& cascade, Segment segment, Time now) {
    std::unique_ptr<CascadeNode>& node = cascade.nodes[segment];
    if (!node) {
        node = std::make_unique<CascadeNode>(cascade, segment);
        if (cascade.nodes.size() == 2) update_active_count(now, +1);
    }
    return *node;
}

Cascade& CascadeGraphBuilder::open_cascade() {
    Cascade& cascade = *(open_cascades_[++last_id_] = std::make_unique<Cascade>());
    cascade.id = last_id_;
    return cascade;
}

void CascadeGraphBuilder::update_active_count(Time now, std::int64_t change) {
    active_count_ += change;
    if (change != 0) listener_.on_active_count(now, active_count_);
}

}  // namespace knockon::cascade
