// A round robot drives at a post and stops at the last step before they touch. It uses one query, and so
// links no other.
#include <crampon.h>
#include <stdio.h>

int main(void) {
    const CramponPosed3 post = {{{2, 0, 0}, {0, 0, 0, 1}}, {.kind = CRAMPON_BOX, .as.half_extents = {0.1f, 1, 0.1f}}};
    CramponPosed3 robot = {{{0, 0, 0}, {0, 0, 0, 1}}, {.kind = CRAMPON_CYLINDER, .as.upright = {0.175f, 0.05f}}};
    int centimetres = 0;
    CramponStatus status;
    do robot.pose.position[0] = 0.01f * ++centimetres;
    while ((status = crampon_overlap3(&robot, &post)) == CRAMPON_MISS && centimetres < 400);
    printf("stopped after %d cm\n", centimetres - 1);
    return !(status == CRAMPON_HIT && centimetres - 1 == 172);
}
