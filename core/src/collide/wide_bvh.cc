#include "collide/wide_bvh.h"

#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "math/vector.h"

namespace vorhalt::internal {
namespace {

// The tree is built from the top down. Each split is the best of a few planes by the surface area
// heuristic: the chance that a path meets a box goes with its area. Which items a split puts on
// which side never depends on their order, so every standard library builds the same tree.

using Item = WideBvh::Item;

constexpr int kBins = 16;
constexpr std::size_t kMaxLeafItems = 4;
// Two triangles of a quad have one box, so parting them gains nothing.
constexpr std::size_t kMinLeafItems = 2;
// Splits below this depth halve the count instead, which bounds the time and the depth.
constexpr int kMaxHeuristicDepth = 36;

// Half of it.
double AreaOf(const FloatBox& box) {
  const double x = double{box.high[0]} - box.low[0];
  const double y = double{box.high[1]} - box.low[1];
  const double z = double{box.high[2]} - box.low[2];
  return x * y + y * z + z * x;
}

// Twice it.
float CenterOf(const Item& item, int axis) { return item.box.low[axis] + item.box.high[axis]; }

struct Part {
  Part() = default;
  Part(std::span<Item> its_items, int its_depth) : items(its_items), depth(its_depth) {
    for (const Item& item : items) {
      const std::array center = {CenterOf(item, 0), CenterOf(item, 1), CenterOf(item, 2)};
      box.Enclose(item.box);
      centers.Enclose({center, center});
    }
  }

  double SpreadAlong(int axis) const { return double{centers.high[axis]} - centers.low[axis]; }

  std::span<Item> items;
  int depth = 0;
  FloatBox box;
  FloatBox centers;
};

// Sorts the items of a part into bins by their centres along one axis.
struct Binning {
  Binning(const Part& part, int its_axis)
      : axis(its_axis),
        low(part.centers.low[axis]),
        scale(kBins * 0.999 / (part.SpreadAlong(axis) + kTiny)) {}

  int BinOf(const Item& item) const {
    return static_cast<int>((CenterOf(item, axis) - low) * scale);
  }

  int axis;
  double low;
  double scale;
};

struct Bin {
  FloatBox box = {};
  int count = 0;

  void Add(const Bin& other) {
    box.Enclose(other.box);
    count += other.count;
  }
  double cost() const { return AreaOf(box) * count; }
};

// Puts the items on one side of the best plane first, and returns their number. Empty if no plane
// parts them.
std::optional<std::size_t> SplitByArea(const Part& part) {
  const std::array binnings = {Binning(part, 0), Binning(part, 1), Binning(part, 2)};
  std::array<std::array<Bin, kBins>, 3> bins = {};
  for (const Item& item : part.items) {
    for (int axis = 0; axis < 3; ++axis) bins[axis][binnings[axis].BinOf(item)].Add({item.box, 1});
  }
  double least_cost = kInfinity;
  int best_axis = 0;
  int best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<double, kBins> cost_from = {};
    Bin upper;
    for (int bin = kBins - 1; bin > 0; --bin) {
      if (bins[axis][bin].count == 0) continue;
      upper.Add(bins[axis][bin]);
      cost_from[bin] = upper.cost();
    }
    Bin lower = bins[axis][0];
    for (int bin = 1; bin < kBins; ++bin) {
      if (bins[axis][bin].count == 0) continue;
      if (const double cost = lower.cost() + cost_from[bin]; cost < least_cost) {
        least_cost = cost;
        best_axis = axis;
        best_bin = bin;
      }
      lower.Add(bins[axis][bin]);
    }
  }
  if (best_bin == 0) return std::nullopt;
  const auto is_lower = [&](const Item& item) {
    return binnings[best_axis].BinOf(item) < best_bin;
  };
  return std::partition(part.items.begin(), part.items.end(), is_lower) - part.items.begin();
}

std::size_t SplitInHalf(const Part& part) {
  int axis = part.SpreadAlong(1) > part.SpreadAlong(0) ? 1 : 0;
  if (part.SpreadAlong(2) > part.SpreadAlong(axis)) axis = 2;
  const std::ptrdiff_t half = std::ssize(part.items) / 2;
  std::ranges::nth_element(part.items, part.items.begin() + half, {}, [&](const Item& item) {
    return std::pair(CenterOf(item, axis), item.id);
  });
  return half;
}

std::pair<Part, Part> Split(const Part& part) {
  const auto by_area = part.depth < kMaxHeuristicDepth ? SplitByArea(part) : std::nullopt;
  const std::size_t count = by_area ? *by_area : SplitInHalf(part);
  return {{part.items.first(count), part.depth + 1}, {part.items.subspan(count), part.depth + 1}};
}

}  // namespace

class WideBvh::Builder {
 public:
  Builder(const Item* first, std::vector<Node>& nodes, const Budget& budget)
      : first_(first), nodes_(nodes), budget_(budget) {}

  // Adds a node over `whole`, and all nodes under it. Returns its index.
  // NOLINTNEXTLINE(misc-no-recursion): the depth is at most kMaxDepth.
  std::uint32_t AddNode(const Part& whole) {
    const auto index = static_cast<std::uint32_t>(nodes_.size());
    nodes_.emplace_back();
    if (budget_.cancelled()) return index;
    const std::array<Part, kWidth> parts = PartsOf(whole);
    Node node;
    for (int i = 0; i < kWidth; ++i) {
      const Part& part = parts[i];
      for (int axis = 0; axis < 3; ++axis) {
        node.planes[0][axis][i] = part.box.low[axis];
        node.planes[1][axis][i] = part.box.high[axis];
      }
      if (part.items.size() > kMaxLeafItems) {
        node.children[i] = AddNode(part) << kCountBits;
      } else if (!part.items.empty()) {
        std::ranges::sort(part.items, {}, &Item::id);
        node.children[i] = static_cast<std::uint32_t>(part.items.data() - first_) << kCountBits |
                           static_cast<std::uint32_t>(part.items.size());
      }
    }
    nodes_[index] = node;
    return index;
  }

 private:
  // Splits the largest part until the node is full. Those too big for a leaf go first.
  static std::array<Part, kWidth> PartsOf(const Part& whole) {
    const auto urgency = [](const Part& part) {
      const std::size_t size = part.items.size();
      return std::pair(size > kMaxLeafItems, size > kMinLeafItems ? AreaOf(part.box) : -1);
    };
    std::array<Part, kWidth> parts = {whole};
    for (int count = 1; count < kWidth; ++count) {
      Part& largest = *std::ranges::max_element(std::span(parts).first(count), {}, urgency);
      if (largest.items.size() <= kMinLeafItems) break;
      std::tie(largest, parts[count]) = Split(largest);
    }
    return parts;
  }

  const Item* first_;
  std::vector<Node>& nodes_;
  const Budget& budget_;
};

WideBvh::WideBvh(std::vector<Item>& items, const Budget& budget) {
  if (items.empty()) return;
  Builder(items.data(), nodes_, budget).AddNode({items, 0});
  nodes_.shrink_to_fit();
}

}  // namespace vorhalt::internal
