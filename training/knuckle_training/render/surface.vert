uniform mat4 camera, pose;
in vec3 point, normal, paint;
out vec3 world, local, world_normal, painted, unscaled;

void main() {
    vec3 scale = vec3(length(pose[0].xyz), length(pose[1].xyz), length(pose[2].xyz));
    local = point * scale;
    world = (pose * vec4(point, 1)).xyz;
    world_normal = normalize(mat3(pose) * (normal / (scale * scale)));
    painted = paint;
    unscaled = point;
    gl_Position = camera * vec4(world, 1);
}
