// Who is at risk when. A row is at risk in its stratum at the times in (start, stop].
#ifndef INTERPOLASSO_MODEL_LOSSES_RISK_SETS_H_
#define INTERPOLASSO_MODEL_LOSSES_RISK_SETS_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/model/losses/intervals.h"
#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso {

enum class Ties { kEfron, kBreslow };

struct Survival {
  // The status is 1 for an event, and 0 for censoring.
  Vector stop, status;
  // Either may be empty. A start may be minus infinity, and a stratum is any label.
  Vector start = {}, stratum = {};
};

// The rows in order of stratum and stop, with events before censoring. It serves any weights.
struct Timeline {
  struct Entry {
    Index row;
    // The row is at risk at the distinct stops from `first` to `last`.
    Index first, last;
    bool is_event;
  };

  explicit Timeline(const Survival& y) {
    const Index rows = y.stop.size();
    const auto fits = [rows](const Vector& part) {
      return part.size() == 0 || part.size() == rows;
    };
    require_response(rows > 0 && y.status.size() == rows && fits(y.start) && fits(y.stratum),
                     "Times, statuses and strata must have the same length.");
    require_response(y.stop.allFinite() && y.stratum.allFinite(),
                     "Times and strata must be finite.");
    require_response(is_binary(y.status), "Each status must be 0 or 1.");
    require_response(y.start.size() == 0 || (y.start.array() < y.stop.array()).all(),
                     "Each start must be before its stop.");

    using Moment = std::pair<double, double>;
    const auto moment = [&y](Index row, double time) {
      return Moment{y.stratum.size() > 0 ? y.stratum[row] : 0, time};
    };
    Indices order = index_range(rows);
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
      return std::pair(moment(a, y.stop[a]), -y.status[a]) <
             std::pair(moment(b, y.stop[b]), -y.status[b]);
    });
    std::vector<Moment> stops;
    for (const Index row : order) {
      const Moment stop = moment(row, y.stop[row]);
      const Moment start = moment(row, y.start.size() > 0 ? y.start[row] : -kInfinity);
      if (stops.empty() || stops.back() != stop) stops.push_back(stop);
      const Index first = std::upper_bound(stops.begin(), stops.end(), start) - stops.begin();
      entries.push_back({row, first, size_of(stops) - 1, y.status[row] == 1});
    }
  }

  std::vector<Entry> entries;
};

// The same for the rows that have weight. A time is one at which some of them fail, in one stratum.
struct RiskSets {
  RiskSets(const Timeline& timeline, const Vector& row_weights, Ties ties)
      : weight(checked_weights(row_weights, size_of(timeline.entries))) {
    // The number of times before each distinct stop.
    Indices before(timeline.entries.back().last + 2, 0);
    for (const Timeline::Entry& entry : timeline.entries) {
      if (!entry.is_event || weight[entry.row] == 0) continue;
      if (before[entry.last + 1] == 0) first_event.push_back(events());
      before[entry.last + 1] = 1;
      event_row.push_back(entry.row);
    }
    first_event.push_back(events());
    std::partial_sum(before.begin(), before.end(), before.begin());

    intervals = Intervals(times());
    survived.assign(rows(), intervals.empty());
    for (const Timeline::Entry& entry : timeline.entries) {
      if (weight[entry.row] == 0) continue;
      const Index end = before[entry.is_event ? entry.last : entry.last + 1];
      survived[entry.row] = intervals.add(before[entry.first], end);
      if (survived[entry.row] == intervals.empty() && !entry.is_event) weight[entry.row] = 0;
    }
    for (Index t = 0; t < times(); ++t) share_ties(t, ties);
  }

  Index rows() const { return weight.size(); }
  Index events() const { return size_of(event_row); }
  Index times() const { return size_of(first_event) - 1; }
  Index tied(Index t) const { return first_event[t + 1] - first_event[t]; }

  // Each event must keep up with all who are at risk. An event that is at risk at the time before
  // its own passes its orders on to that time, so few are needed.
  std::optional<std::vector<Order>> orders() const {
    const std::vector<std::pair<Index, Index>> span = intervals.spans();
    const auto leader = [&](Index t) { return event_row[first_event[t]]; };
    const auto survives = [&](Index row, Index t) {
      return span[survived[row]].first <= t && t < span[survived[row]].second;
    };
    std::vector<Order> found;
    // The first time from t on that does not pass orders on from the next.
    Indices next_break = index_range(times());
    for (Index t = times() - 1; t >= 0; --t) {
      if (t + 1 < times() && survives(leader(t + 1), t)) next_break[t] = next_break[t + 1];
      for (Index e = first_event[t] + 1; e < first_event[t + 1]; ++e) {
        found.push_back({leader(t), event_row[e]});
        found.push_back({event_row[e], leader(t)});
      }
    }
    for (Index row = 0; row < rows(); ++row) {
      const auto [begin, end] = span[survived[row]];
      for (Index t = begin; t < end; ++t) {
        t = std::min(next_break[t], end - 1);
        found.push_back({leader(t), row});
      }
      if (static_cast<double>(found.size()) > rounding::kLargestRecession) return std::nullopt;
    }
    return found;
  }

  // It is 0 for a row that is never at risk.
  Vector weight;
  // For each row, the node of the times at which it is at risk and does not fail.
  Intervals intervals;
  Indices survived;
  // The events of time t start at first_event[t].
  Indices first_event, event_row;
  // The times that have several.
  Indices tied_times;
  // For each event, the mean weight of those at its time, and the share of them still at risk.
  std::vector<double> event_weight, remaining;

 private:
  void share_ties(Index t, Ties ties) {
    if (tied(t) > 1) tied_times.push_back(t);
    const auto count = static_cast<double>(tied(t));
    double sum = 0;
    for (Index e = first_event[t]; e < first_event[t + 1]; ++e) sum += weight[event_row[e]];
    for (Index left = tied(t); left > 0; --left) {
      event_weight.push_back(sum / count);
      remaining.push_back(ties == Ties::kEfron ? static_cast<double>(left) / count : 1);
    }
  }
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_RISK_SETS_H_
