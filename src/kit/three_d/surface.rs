//! Making a drawable surface out of what a file or a program gives: polygons, and no normals.

use foldhash::{HashMap, HashMapExt};
use glam::{DVec3, Vec3};

use super::{Mesh, Vertex};

/// Faces that meet at more than about 55° keep a hard edge between them.
const CREASE_COSINE: f32 = 0.57;

/// The faces round one point that lean much the same way.
struct Fan {
    first: Vec3,
    sum: DVec3,
    next: Option<u32>,
}

impl Mesh {
    /// Adds a flat polygon of any shape, given by places in `vertices`.
    pub fn add_polygon(&mut self, corners: &[u32]) {
        let Some((&first, rest)) = corners.split_first() else { return };
        let fan = rest.windows(2).map(|edge| [first, edge[0], edge[1]]);
        if corners.len() > 3 {
            let normal: DVec3 = fan.clone().map(|triangle| self.area_vector(triangle)).sum();
            if fan.clone().any(|triangle| self.area_vector(triangle).dot(normal) < 0.0) {
                return self.add_concave(corners, normal);
            }
        }
        self.triangles.extend(fan);
    }

    fn add_concave(&mut self, corners: &[u32], normal: DVec3) {
        let (across, up) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
        let flat =
            corners.iter().map(|&corner| self.point(corner)).map(|point| [point.dot(across), point.dot(up)]);
        let mut places: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(flat, &[], &mut places);
        for &triangle in places.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|place| corners[place as usize]);
            self.triangles.push(if self.area_vector([a, b, c]).dot(normal) < 0.0 {
                [a, c, b]
            } else {
                [a, b, c]
            });
        }
    }

    fn point(&self, vertex: u32) -> DVec3 {
        self.vertices[vertex as usize].position.as_dvec3()
    }

    /// Points out of the triangle's front, and is twice its area long.
    pub(super) fn area_vector(&self, triangle: [u32; 3]) -> DVec3 {
        let [a, b, c] = triangle.map(|vertex| self.point(vertex));
        (b - a).cross(c - a)
    }

    /// Works out normals that are smooth over curves and texture seams, and sharp at corners.
    pub fn compute_normals(&mut self) {
        let mut points = HashMap::with_capacity(self.vertices.len());
        let mut place = |vertex: &Vertex| {
            let next = points.len();
            *points.entry((vertex.position + 0.0).to_array().map(f32::to_bits)).or_insert(next)
        };
        let point_of: Vec<usize> = self.vertices.iter().map(&mut place).collect();
        let (mut first_fans, mut fans) = (vec![None; self.vertices.len()], Vec::<Fan>::new());
        let mut join = |vertex: u32, area: DVec3, facing: Vec3| {
            let head: &mut Option<u32> = &mut first_fans[point_of[vertex as usize]];
            let mut known = std::iter::successors(*head, |&fan| fans[fan as usize].next);
            let leans_alike =
                |&fan: &u32| facing == Vec3::ZERO || fans[fan as usize].first.dot(facing) > CREASE_COSINE;
            let fan = known.find(leans_alike).unwrap_or_else(|| {
                let next = head.replace(fans.len() as u32);
                fans.push(Fan { first: facing, sum: DVec3::ZERO, next });
                fans.len() as u32 - 1
            });
            fans[fan as usize].sum += area;
            fan
        };
        let fans_of = |&triangle: &[u32; 3]| {
            let area = self.area_vector(triangle);
            triangle.map(|vertex| join(vertex, area, area.normalize_or_zero().as_vec3()))
        };
        let corner_fans: Vec<[u32; 3]> = self.triangles.iter().map(fans_of).collect();

        // A vertex keeps the first fan that it is in, and is copied for each other.
        let (mut taken, mut copies) = (vec![None; self.vertices.len()], HashMap::new());
        for (corner, &fan) in self.triangles.as_flattened_mut().iter_mut().zip(corner_fans.as_flattened()) {
            if *taken[*corner as usize].get_or_insert(fan) != fan {
                *corner = *copies.entry((*corner, fan)).or_insert_with(|| {
                    self.vertices.push(self.vertices[*corner as usize]);
                    self.vertices.len() as u32 - 1
                });
            }
            self.vertices[*corner as usize].normal = fans[fan as usize].sum.normalize_or(DVec3::Y).as_vec3();
        }
    }

    /// Adds a triangle, sharing the vertices that `known` has seen before.
    pub(super) fn add_welded(&mut self, known: &mut HashMap<[u32; 8], u32>, corners: [Vertex; 3]) {
        let triangle = corners.map(|vertex| {
            *known.entry(vertex.to_array().map(f32::to_bits)).or_insert_with(|| {
                self.vertices.push(vertex);
                self.vertices.len() as u32 - 1
            })
        });
        self.triangles.push(triangle);
    }
}

impl Vertex {
    pub(super) fn to_array(self) -> [f32; 8] {
        let Vertex { position: p, normal: n, uv } = self;
        [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y]
    }
}
