// The surfaces that a ball touches at one moment, each taken as a plane.
#ifndef VORHALT_BOUNCE_TOUCHES_H_
#define VORHALT_BOUNCE_TOUCHES_H_

#include <array>
#include <optional>

#include "bounce/half_spaces.h"
#include "collide/swept_sphere.h"

namespace vorhalt::internal {

struct Touch {
  // Whether the two are one surface for a ball that slides: they move alike, and their normals are
  // within 0.8 degrees.
  bool IsLike(const Contact& other) const {
    return Dot(contact.normal, other.normal) > 0.9999 &&
           contact.surface_velocity == other.surface_velocity;
  }
  // From the place of the touch, which moves with the surface, to a point at a later time.
  Vec3 WayTo(const Vec3& point, double now) const {
    return point - center - contact.surface_velocity * (now - time);
  }

  Contact contact = {};
  // Of the ball, when it touched.
  Vec3 center = {};
  double time = 0;
};

// What the surfaces make of a force on the ball. Forces are per unit of mass.
struct Load {
  // The part that they do not bear.
  Vec3 left = {};
  // The sum of the normal forces.
  double pressure = 0;
};

class Touches {
 public:
  static Touches Of(const Touch& touch) {
    Touches touches;
    touches.Add(touch);
    return touches;
  }

  bool empty() const { return count_ == 0; }
  int size() const { return count_; }
  const Touch& operator[](int i) const { return touches_[i]; }
  const Touch* begin() const { return touches_.data(); }
  const Touch* end() const { return touches_.data() + count_; }

  void Clear() { count_ = 0; }
  // It takes the place of one that is like it, or of the oldest if there is no room.
  void Add(const Touch& touch);
  void Remove(int index);

  // Those that lead into none of the surfaces.
  HalfSpaces Velocities() const;

  // Keeps those that `force` presses the ball on: at most three, the one that bears most first.
  Load KeepLoaded(const Vec3& force);

  // These two are for what KeepLoaded has left.

  // The part of a vector that lies along all the surfaces.
  Vec3 Along(const Vec3& vector) const;
  // From the middle of the points of contact to the ball's centre, in radii.
  Vec3 Lever() const;

 private:
  static constexpr int kCapacity = 5;

  HalfSpaces Directions() const;

  int count_ = 0;
  std::array<Touch, kCapacity> touches_;
};

// What a ball remembers of its last contacts.
class ContactHistory {
 public:
  // Notes a touch. Returns the supports, the surfaces that the ball has just met within `near` of
  // this place, and last the new one.
  Touches TouchesWith(const Touch& touch, Touches supports, double near);

  // Whether it has gone to and fro in a corner so often that it is to bounce there no more.
  bool Rattles() const { return rattles_ >= 16; }

  // Notes a contact, and says whether hundreds have passed in next to no time.
  bool IsJammedAt(double time);

  // Notes a bounce, and says whether the last one was on the same surface and no harder.
  bool StrikesAsHardAgain(const Contact& contact, double approach);

 private:
  Touches recent_;
  double last_near_ = 0;
  double last_time_ = -kInfinity;
  int rattles_ = 0;
  int contacts_ = 0;
  double counted_since_ = 0;
  Touch last_bounce_;
  double last_approach_ = 0;
};

// Notices a ball that only trembles in one place, as it can in a sharp corner, where the gaps that
// it is lifted by make up for its losses. An engine would put it to sleep.
class Tremor {
 public:
  // `pull` is the acceleration that presses it there, and `settling_time` as in ContactLaw. With a
  // `scale` above 1 the place is so many times as wide, and it has to stay for the square of that
  // times as long.
  Tremor(double pull, double settling_time, int scale = 1)
      : size_(scale * 2.25 * pull * Square(settling_time)),
        speed_(2 * pull * settling_time),
        duration_(Square(scale) * 25 * settling_time),
        most_contacts_(scale * scale * 1000) {}

  // Notes a contact, which the ball meets at this velocity.
  void Note(const Touch& touch, const Vec3& velocity);

  // Whether it has made very many contacts there, and whether that or a few over a good while.
  bool is_trapped() const { return contacts_ >= most_contacts_; }
  bool has_lasted() const { return is_trapped() || (contacts_ >= 8 && stay_ > duration_); }

 private:
  double size_;
  double speed_;
  double duration_;
  int most_contacts_;
  Touch first_;
  int contacts_ = 0;
  // From the first of those contacts to the last.
  double stay_ = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_TOUCHES_H_
