#include "aim/burst_sites.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "collide/blast.h"
#include "collide/tracer.h"
#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// Rays from the target find the surfaces. They meet a floor mostly near its feet, so the largest
// faces also get rings, out to the edge of the blast. With fewer of either, the test of planted
// bursts finds a smaller share.
constexpr int kRays = 160;
constexpr int kRaysInPlane = 90;
constexpr std::size_t kMaxFaces = 6;
struct Ring {
  // Of the radius of the disc that the blast covers on the face.
  double share;
  int points;
};
constexpr std::array kRings = {Ring{0.5, 12}, Ring{0.8, 20}, Ring{0.97, 32}};
// Of the blast's reach. Sites are no closer together than this.
constexpr double kLeastSpacing = 0.08;

class SiteFinder {
 public:
  SiteFinder(const Shot& shot, const Launch& launch, double time, Budget& budget)
      : shot_(shot),
        launch_(launch),
        time_(time),
        budget_(budget),
        tracer_(shot, launch, budget),
        center_(shot.TrackOf({}, launch.time).PositionAt(time)),
        reach_(shot.target.radius + shot.weapon.projectile.blast_radius) {}

  // One with aim points may still show those.
  bool IsTargetBuried() const {
    const double slack = 1e-3 * reach_;
    return shot_.target.aim_points.empty() &&
           tracer_.NearestSurface({center_}, time_, slack, 0).distance < -slack;
  }

  std::vector<BurstSite> Run() {
    CastRays({}, 1);
    for (const Vec3& point : shot_.target.aim_points) CastRays(point, 3);
    std::ranges::stable_sort(faces_, std::greater(), &Face::rays);
    faces_.resize(std::min(faces_.size(), kMaxFaces));
    for (const Face& face : faces_) AddRings(face.site);

    std::ranges::stable_sort(
        sites_, {}, [&](const BurstSite& site) { return Length(site.position - center_); });
    std::vector<BurstSite> kept;
    for (const BurstSite& site : sites_) {
      const auto is_beside = [&](const BurstSite& other) {
        return Length(other.position - site.position) < kLeastSpacing * reach_;
      };
      const Burst burst = {launch_, time_, site.position, site.normal};
      budget_.Spend(std::ssize(kept) / 4);
      if (std::ranges::any_of(kept, is_beside) || ReachesShooter(shot_, burst)) continue;
      if (BlastDistance(shot_, burst, center_, budget_)) kept.push_back(site);
    }
    return kept;
  }

 private:
  // A plane, and how many rays have met it.
  struct Face {
    BurstSite site = {};
    int rays = 0;
  };

  std::optional<BurstSite> Cast(const Vec3& from, const Vec3& line) {
    const std::optional<Contact> contact = tracer_.CoverOnLine(from, from + line, time_, true);
    if (!contact) return std::nullopt;
    Vec3 normal = contact->normal;
    if (shot_.scene.planar()) normal = Unit({normal.x, normal.y, 0});
    // The ground meets the projectile's centre.
    const double standoff = contact->obstacle == kGroundIndex ? 0 : shot_.weapon.projectile.radius;
    return sites_.emplace_back(BurstSite{from + line * contact->time + normal * standoff, normal});
  }

  // Every `stride`th ray, from this offset of the centre.
  void CastRays(const Vec3& offset, int stride) {
    const bool planar = shot_.scene.planar();
    const int rays = planar ? kRaysInPlane : kRays;
    for (int i = 0; i < rays && !budget_.spent(); i += stride) {
      const std::optional<BurstSite> site =
          Cast(center_ + offset, SpreadDirection(i, rays, planar) * (reach_ + Length(offset)));
      if (!site) continue;
      const auto face = std::ranges::find_if(faces_, [&](const Face& known) {
        return Dot(known.site.normal, site->normal) > 0.95 &&
               std::abs(Dot(site->position - known.site.position, site->normal)) < 0.1 * reach_;
      });
      (face != faces_.end() ? *face : faces_.emplace_back(Face{*site})).rays += 1;
    }
  }

  // Each point is dropped onto whatever is there, since the face need not be flat or that large.
  // The first of each ring lies towards the shooter, for a target that is just out of range.
  void AddRings(const BurstSite& face) {
    const Vec3& normal = face.normal;
    const double height = Dot(center_ - face.position, normal);
    const Vec3 foot = center_ - normal * height;
    const double radius = std::sqrt(std::max(0.0, Square(reach_) - Square(height)));
    const Vec3 first = Unit(Across(-foot, normal), AxesAbout(normal).x);
    const auto add = [&](const Vec3& point) {
      Cast(point + normal * (reach_ / 8), normal * -(reach_ / 4 + shot_.weapon.projectile.radius));
    };
    add(foot);
    for (const Ring& ring : kRings) {
      const int points = shot_.scene.planar() ? 2 : ring.points;
      for (int i = 0; i < points && !budget_.spent(); ++i) {
        const SinCos way = SinCosDegrees(360.0 * i / points);
        add(foot + (first * way.cos + Cross(normal, first) * way.sin) * (ring.share * radius));
      }
    }
  }

  const Shot& shot_;
  const Launch& launch_;
  double time_;
  Budget& budget_;
  Tracer tracer_;
  Vec3 center_;
  double reach_;
  std::vector<BurstSite> sites_;
  std::vector<Face> faces_;
};

}  // namespace

Vec3 SpreadDirection(int index, int count, bool planar) {
  const SinCos turn = SinCosDegrees(index * (planar ? 360.0 / count : kGoldenDegrees));
  const double z = planar ? 0 : 1 - (2 * index + 1.0) / count;
  const double across = std::sqrt(1 - z * z);
  return {across * turn.cos, across * turn.sin, z};
}

std::vector<BurstSite> FindBurstSites(const Shot& shot, const Launch& launch, double time,
                                      Budget& budget) {
  // No burst reaches a target that is within cover, but it may be out a little before or after. The
  // unit is the time in which it moves by a quarter of the blast's radius.
  const double speed = Length(shot.TrackOf({}, launch.time).VelocityAt(time));
  const double unit = shot.weapon.projectile.blast_radius / (4 * speed + kTiny);
  for (const double shift : {0, -1, 1, -2, 2, -4, 4}) {
    if (std::abs(shift) * unit > time) break;
    SiteFinder finder(shot, launch, time + shift * unit, budget);
    if (!finder.IsTargetBuried()) return finder.Run();
  }
  return SiteFinder(shot, launch, time, budget).Run();
}

}  // namespace vorhalt::internal
