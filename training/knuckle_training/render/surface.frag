// Shades every thing on the stage. PIECE adds markings and see-through bodies.
uniform vec3 eye, sky, floor_colour;
uniform vec3 lamp_position[2], lamp_colour[2];
uniform mat4 to_shadow[3];      // the two lamps, then the sky
uniform float softness[3];
uniform float shadow_span_mm, shadow_depth_mm;
uniform sampler2D shadow0, shadow1, shadow2;
uniform sampler2D pattern0, pattern1, pattern2, shade_pattern;
uniform vec4 layer_map[3], shade_map;  // a scaled cosine and sine, a shift, and the strength
uniform vec3 layer_colour[3], colour;
uniform vec4 finish;            // shine, sharpness, glow, rainbow
uniform float id, printed, geometry_mm;
uniform sampler2D print_map;
#ifdef PIECE
uniform samplerCube ink_map, relief_map;
uniform mat3 rotation;
uniform vec3 ink, second_ink;
uniform float ink_shine, clear, half_mm;
const vec3 GREEN_INK = vec3(0.06, 0.48, 0.24), BLUE_INK = vec3(0.1, 0.22, 0.64);
#endif

in vec3 world, local, world_normal, painted, unscaled;
layout(location = 0) out vec4 pixel;
layout(location = 1) out vec4 geometry;  // the point on the mesh, and its height

float pattern(sampler2D source, vec4 map, vec2 at) {
    return texture(source, mat2(map.x, map.y, -map.y, map.x) * at + map.z).r;
}

// A tap is blocked when something rises into the lamp's cone there, so shadows harden toward contact.
float light_reaching(sampler2D depths, int lamp, vec3 normal, float jitter, const int taps, float rise_mm) {
    vec3 at = (to_shadow[lamp] * vec4(world + normal * shadow_span_mm * 0.005, 1)).xyz * 0.5 + 0.5;
    float reach_mm = softness[lamp] * rise_mm, blocked = 0.0;
    vec2 arm = vec2(cos(jitter * 44.0), sin(jitter * 44.0));
    for (int i = 0; i < taps; i++) {
        float offset_mm = reach_mm * (float(i) + jitter) / float(taps);
        arm = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * arm;
        float above_mm = (at.z - textureLod(depths, at.xy + arm * offset_mm / shadow_span_mm, 0.0).r) * shadow_depth_mm;
        blocked += clamp((above_mm - offset_mm / softness[lamp] - 0.3) * 0.6, 0.0, 1.0);
    }
    return 1.0 - blocked / float(taps);
}

#ifdef PIECE
vec3 far_wall(vec3 from, vec3 ray) {
    vec3 distances = (sign(ray) * half_mm - from) / (ray + 1e-6);
    return from + ray * max(min(distances.x, min(distances.y, distances.z)), 0.0);
}

vec3 seen_through(vec3 body, vec3 normal, vec3 view) {
    vec3 ray = refract(-view, normal, 0.67) * rotation;
    vec3 hit = far_wall(local * 0.99, ray);
    vec3 wall = step(half_mm * 0.999, abs(hit));
    float mirrored = step(abs(dot(ray, wall)), 0.74);  // past the critical angle
    vec3 echo = far_wall(hit * 0.99, ray * (1.0 - 2.0 * wall));
    float far_ink = max(texture(ink_map, hit).r, texture(ink_map, echo).r * mirrored * 0.8);
    vec3 beyond = mix(floor_colour * 0.75 + 0.2, vec3(0.55), mirrored * 0.6) * body;
    return mix(beyond, ink * (body * 0.85 + 0.1), far_ink * clear);
}
#endif

void main() {
    vec3 view = normalize(eye - world), normal = normalize(world_normal);
    float shine = finish.x, glow = finish.z;
    vec2 at = local.xy + local.z * vec2(0.45, 0.7);
    float first = pattern(pattern0, layer_map[0], at), third = pattern(pattern2, layer_map[2], at);
    vec3 albedo = mix(colour, layer_colour[0], first * layer_map[0].w);
    albedo += finish.w * sin(first * vec3(11, 17, 23) + layer_map[0].z * 40.0);
    albedo = mix(albedo, layer_colour[1], pattern(pattern1, layer_map[1], at) * layer_map[1].w);
    albedo = mix(albedo, layer_colour[2], third * layer_map[2].w);
#ifdef PIECE
    if (clear > 0.0) {
        float edge = 1.0 - dot(pow(abs(normal * rotation), vec3(8)), vec3(1));
        albedo = mix(seen_through(albedo, normal, view), albedo * 1.2 + shine * 0.5 * first, edge * 0.7);
    }
    vec4 inks = texture(ink_map, local);
    vec2 inked = max(inks.rg, painted.xy);
    albedo = mix(albedo, mix(GREEN_INK, BLUE_INK, min(inks.a / max(inks.b, 0.004), 1.0)), inks.b);
    albedo = mix(mix(albedo, ink, inked.x), second_ink, inked.y);
    albedo *= mix(vec3(1), albedo * glow, painted.z);  // light that has bounced in a crease takes the body's colour
    vec3 relief = texture(relief_map, local).rgb * 2.0 - 1.0;
    albedo *= 1.0 - 0.2 * length(relief);
    normal = normalize(normal + rotation * relief);
    shine = mix(shine, ink_shine, max(inked.x, inked.y));
#else
    shine *= 0.4 + 1.2 * third;
    if (printed > 0.0) {
        vec4 print = texture(print_map, unscaled.xy * vec2(0.5, -0.5) + 0.5) * step(0.5, normal.z);
        albedo = albedo * (1.0 - print.a) + print.rgb;
    }
#endif
    albedo = clamp(albedo, 0.0, 1.0);

    float jitter = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.005837))));
    float shade = 1.0 - shade_map.w * smoothstep(0.15, 0.8, pattern(shade_pattern, shade_map, world.xy));
    float lit[2] = float[](light_reaching(shadow0, 0, normal, jitter, 6, 20.0) * shade,
                           light_reaching(shadow1, 1, normal, jitter, 3, 20.0));
    float open = light_reaching(shadow2, 2, normal, jitter, 6, 20.0);
    float contact = light_reaching(shadow2, 2, normal, jitter, 2, 4.0);  // dark where things nearly meet
    vec3 bounce = floor_colour * floor_colour * (lamp_colour[0] + lamp_colour[1] + sky) * 0.6;
    vec3 diffuse = mix(bounce, sky, 0.5 + 0.5 * normal.z) * mix(open * open, 1.0, 0.15 + glow * 0.5);
    diffuse *= mix(albedo * (0.55 + 0.45 * glow), vec3(1), contact);
    float grazing = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 4.0);
    vec3 highlight = sky * shine * (0.04 + 0.4 * grazing);
    for (int i = 0; i < 2; i++) {
        vec3 toward = lamp_position[i] - world;
        float falloff = dot(lamp_position[i], lamp_position[i]) / dot(toward, toward);
        toward = normalize(toward);
        float facing = dot(normal, toward);
        vec3 arriving = lamp_colour[i] * min(falloff, 1.6);
        diffuse += arriving * mix(max(facing, 0.0) * lit[i], (0.55 + 0.3 * facing) * (0.5 + 0.5 * lit[i]), glow);
        float aligned = max(dot(normal, normalize(toward + view)), 1e-4);
        // A wide lamp, such as a window, shows as a patch on what is glossy.
        highlight += arriving * lit[i] * shine * shine * 0.5 * smoothstep(0.0, 0.006, aligned - 1.0 + softness[i] * 0.04);
        highlight += arriving * lit[i] * shine * pow(aligned, finish.y) * (0.3 + sqrt(finish.y) * 0.16);
    }
    geometry = vec4(unscaled / geometry_mm + 0.5, world.z / geometry_mm);
    pixel = vec4(sqrt((albedo * albedo * diffuse + highlight) * 0.85).bgr, id);
}
