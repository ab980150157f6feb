//! Sizes, alignments and offsets, by the System V ABIs of x86-64 and aarch64 and by Microsoft's.

use rocm_gen_parse::c::expression::IntegerType;

use super::{Alignment, Builtin, Layout, Length, Member, Qualifiers, Type, TypeKind};
use crate::toolchain::target::Family;
use crate::{Cpu, System, Target};

impl Layout {
    fn scalar(size: u64) -> Self {
        Self { size, alignment: size, required_alignment: 1 }
    }
}

/// No object is larger, and below it no sum of offsets in bits overflows.
const LARGEST_SIZE: u64 = 1 << 56;
const TOO_LARGE: &str = "it is too large";
const UNKNOWN_ALIGNMENT: &str = "an alignment has no known value";

impl Target {
    /// The layout of `ty`, or why it cannot be known.
    pub fn layout<'a>(&self, ty: Type<'a>) -> Result<Layout, &'a str> {
        let mut layout = match ty.kind {
            TypeKind::Builtin(builtin) => self.builtin_layout(builtin)?,
            TypeKind::Complex(builtin) => {
                let part = self.builtin_layout(builtin)?;
                Layout { size: 2 * part.size, ..part }
            }
            TypeKind::Pointer(_) | TypeKind::Reference(_) | TypeKind::RvalueReference(_) => {
                Layout::scalar(self.pointer_size)
            }
            TypeKind::Array(array) => {
                let element = self.layout(array.element)?;
                match array.length {
                    Length::Known(count) => Layout { size: times(element.size, count)?, ..element },
                    Length::Unbounded => Layout { size: 0, ..element },
                    Length::Unknown(_) => return Err("the length of an array has no known value"),
                }
            }
            TypeKind::Vector(vector) => {
                let size = times(self.layout(vector.element)?.size, vector.lanes)?;
                let size = size.next_power_of_two();
                let alignment = if self.triple.cpu == Cpu::Aarch64 { size.min(16) } else { size };
                Layout { size, alignment, required_alignment: 1 }
            }
            TypeKind::Typedef(typedef) => {
                let target = self.layout(typedef.target)?;
                match typedef.alignment {
                    Alignment::Natural => target,
                    Alignment::Bytes(alignment) => {
                        Layout { size: target.size, alignment, required_alignment: alignment }
                    }
                    Alignment::Unknown => return Err(UNKNOWN_ALIGNMENT),
                }
            }
            TypeKind::Enum(found) => {
                let unknown = "an enumerator has no known value";
                self.builtin_layout(found.underlying().ok_or(unknown)?)?
            }
            TypeKind::Record(record) => record.body().ok_or("a struct is not defined")?.layout?,
            TypeKind::Function(_) => return Err("a function has no size"),
            TypeKind::Opaque(_) => {
                return Err("a type is not declared in any header that was read");
            }
        };
        if ty.qualifiers.has(Qualifiers::ATOMIC) && matches!(layout.size, 2 | 4 | 8 | 16) {
            layout.alignment = layout.alignment.max(layout.size);
        }
        Ok(layout)
    }

    fn builtin_layout(&self, builtin: Builtin) -> Result<Layout, &'static str> {
        use Builtin::*;
        Ok(Layout::scalar(match builtin {
            Void => return Err("void has no size"),
            Bool | Char | SignedChar | UnsignedChar | Char8 => 1,
            Short | UnsignedShort | Char16 | Float16 | BFloat16 => 2,
            Int | UnsignedInt | Char32 | Float | Decimal32 => 4,
            Long | UnsignedLong => self.long_size,
            LongLong | UnsignedLongLong | Double | Decimal64 => 8,
            Int128 | UnsignedInt128 | Float128 | Decimal128 => 16,
            BitInt(bits @ ..=64) | UnsignedBitInt(bits @ ..=64) => {
                u64::from(bits).div_ceil(8).next_power_of_two()
            }
            BitInt(bits) | UnsignedBitInt(bits) if self.triple.cpu == Cpu::X86_64 => {
                return Ok(Layout { size: 8 * u64::from(bits).div_ceil(64), ..Layout::scalar(8) });
            }
            BitInt(_) | UnsignedBitInt(_) => {
                return Err("compilers differ on a wide `_BitInt` for this target");
            }
            LongDouble => self.long_double_size,
            Wchar => self.wchar_size,
            Nullptr => self.pointer_size,
            VaList if self.triple.is_windows() => self.pointer_size,
            VaList => match self.triple.cpu {
                Cpu::X86_64 => return Ok(Layout { size: 24, ..Layout::scalar(8) }),
                Cpu::Aarch64 => return Ok(Layout { size: 32, ..Layout::scalar(8) }),
                Cpu::Other => return Err("the layouts of this target are not known"),
            },
        }))
    }

    /// Whether an integer type has a sign.
    pub fn is_signed(&self, builtin: Builtin) -> bool {
        use Builtin::*;
        match builtin {
            Char => self.char_is_signed,
            Wchar => self.wchar_is_signed,
            _ => matches!(builtin, SignedChar | Short | Int | Long | LongLong | Int128 | BitInt(_)),
        }
    }

    /// The width and sign of an integer, `bool` or enum type of up to 64 bits.
    pub fn integer_type(&self, ty: Type<'_>) -> Option<IntegerType> {
        let builtin = match ty.as_enum() {
            Some(found) => found.underlying()?,
            None => ty.as_builtin()?,
        };
        if builtin == Builtin::Bool {
            return Some(IntegerType::BOOL);
        }
        let bits = match builtin {
            Builtin::BitInt(bits) | Builtin::UnsignedBitInt(bits) => u32::from(bits.max(1)),
            _ => 8 * self.builtin_layout(builtin).ok()?.size as u32,
        };
        if !builtin.is_integer() || bits > 64 {
            None
        } else if self.is_signed(builtin) {
            Some(IntegerType::signed(bits))
        } else {
            Some(IntegerType::unsigned(bits))
        }
    }

    /// The integer type of `size` bytes.
    pub fn integer_of_size(&self, size: u64, is_signed: bool) -> Option<Builtin> {
        use Builtin::*;
        let (signed, unsigned) = match size {
            1 => (SignedChar, UnsignedChar),
            2 => (Short, UnsignedShort),
            4 => (Int, UnsignedInt),
            8 if self.long_size == 8 => (Long, UnsignedLong),
            8 => (LongLong, UnsignedLongLong),
            16 => (Int128, UnsignedInt128),
            _ => return None,
        };
        Some(if is_signed { signed } else { unsigned })
    }

    /// The type that holds an enum whose values go from `least` to `greatest`.
    pub(crate) fn enum_type(
        &self,
        least: i128,
        greatest: i128,
        is_packed: bool,
    ) -> Option<Builtin> {
        if self.triple.system == System::WindowsMsvc {
            return Some(Builtin::Int);
        }
        let is_signed = least < 0;
        let smallest = if is_packed || self.has_short_enums { 1 } else { 4 };
        let holds_all = |size: &u64| {
            let limit = 1_i128 << (8 * size - u64::from(is_signed));
            *size >= smallest && -limit <= least && greatest < limit
        };
        self.integer_of_size([1, 2, 4, 8].into_iter().find(holds_all)?, is_signed)
    }
}

fn times(size: u64, count: u64) -> Result<u64, &'static str> {
    match size.checked_mul(count) {
        Some(product) if product < LARGEST_SIZE => Ok(product),
        _ => Err(TOO_LARGE),
    }
}

/// What decides a record's layout besides its members.
pub(crate) struct RecordRules {
    pub is_union: bool,
    pub is_packed: bool,
    pub alignment: Alignment,
    /// The value of `#pragma pack`.
    pub packing: Option<u64>,
    pub has_ms_bit_fields: bool,
    /// The size of a record with no members, which is not 0 in C++ or for MSVC.
    pub empty_size: u64,
}

/// Gives each member its offset, and returns the record's layout.
pub(crate) fn lay_out<'a>(
    target: &Target,
    rules: &RecordRules,
    members: &mut [Member<'a>],
) -> Result<Layout, &'a str> {
    if !target.has_known_layouts {
        return Err("the layouts under this target and these flags are not known");
    }
    let mut record = RecordBuilder {
        target,
        rules,
        next_bit: 0,
        end_bit: 0,
        alignment: 1,
        required_alignment: 1,
        open_unit: None,
    };
    for member in members.iter_mut() {
        let layout = target.layout(member.ty)?;
        if record.is_disputed(member, layout) {
            return Err("compilers differ on how Microsoft's rules apply to a member");
        }
        let alignment = record.member_alignment(member, layout)?;
        if rules.is_union {
            record.next_bit = 0;
        }
        member.offset = match member.bits {
            None => record.add_plain(layout.size, alignment),
            Some(bits) if bits > 8 * layout.size => {
                return Err("a bit-field is wider than its type");
            }
            Some(_)
                if member.alignment != Alignment::Natural || layout.alignment != layout.size =>
            {
                return Err("compilers differ on a bit-field with an alignment of its own");
            }
            Some(bits) if rules.has_ms_bit_fields => {
                record.add_ms_bit_field(bits, layout, alignment)
            }
            Some(bits) => record.add_bit_field(member, bits, layout, alignment),
        };
        record.end_bit = record.end_bit.max(record.next_bit);
        if record.end_bit / 8 > LARGEST_SIZE {
            return Err(TOO_LARGE);
        }
    }
    let requested = requested(rules.alignment)?;
    let alignment = record.alignment.max(requested);
    let size = if members.is_empty() { rules.empty_size } else { record.end_bit.div_ceil(8) };
    // An attribute on a record makes MSVC keep all its alignment, not just what is asked for.
    let required_alignment = match rules.alignment {
        Alignment::Natural => record.required_alignment,
        _ => alignment,
    };
    Ok(Layout { size: size.next_multiple_of(alignment), alignment, required_alignment })
}

fn requested(alignment: Alignment) -> Result<u64, &'static str> {
    match alignment {
        Alignment::Natural => Ok(1),
        Alignment::Bytes(bytes) => Ok(bytes),
        Alignment::Unknown => Err(UNKNOWN_ALIGNMENT),
    }
}

struct RecordBuilder<'r> {
    target: &'r Target,
    rules: &'r RecordRules,
    /// The first bit that no member has, and the end of the one that reaches furthest.
    next_bit: u64,
    end_bit: u64,
    alignment: u64,
    required_alignment: u64,
    open_unit: Option<OpenUnit>,
}

/// Microsoft's compiler gives a run of bit-fields whole units of their type.
#[derive(Clone, Copy)]
struct OpenUnit {
    size: u64,
    free_bits: u64,
}

impl RecordBuilder<'_> {
    /// Whether GCC and Clang imitate Microsoft's rules for `member` in ways of their own.
    fn is_disputed(&self, member: &Member<'_>, layout: Layout) -> bool {
        let Self { target, rules, .. } = self;
        if !rules.has_ms_bit_fields || target.triple.system == System::WindowsMsvc {
            return false;
        }
        match member.bits {
            Some(_) if member.is_packed => true,
            None if self.open_unit.is_some()
                && rules.is_packed
                && member.alignment != Alignment::Natural =>
            {
                true
            }
            _ if target.family != Family::Clang => false,
            Some(bits) => {
                rules.is_packed || rules.is_union || (bits == 0 && rules.packing.is_some())
            }
            None => layout.required_alignment > 1 && layout.alignment < layout.size,
        }
    }

    fn member_alignment(
        &mut self,
        member: &Member<'_>,
        layout: Layout,
    ) -> Result<u64, &'static str> {
        let requested = requested(member.alignment)?;
        let is_packed = member.is_packed || self.rules.is_packed;
        let packing = self.rules.packing.unwrap_or(u64::MAX);
        if self.target.triple.system != System::WindowsMsvc {
            let natural = if is_packed { 1 } else { layout.alignment };
            return Ok(natural.max(requested).min(packing));
        }
        // For MSVC, a typedef can raise the alignment of a member, and cannot lower it.
        let behind_typedefs = self.target.layout(member.ty.resolved()).unwrap_or(layout);
        let natural = if is_packed { 1 } else { behind_typedefs.alignment };
        let required = requested.max(layout.required_alignment);
        if member.bits.is_none() {
            self.required_alignment = self.required_alignment.max(required);
        }
        // MSVC takes no notice of a packing above the size of a pointer.
        let packed =
            if packing <= self.target.pointer_size { natural.min(packing) } else { natural };
        Ok(packed.max(required))
    }

    fn add_plain(&mut self, size: u64, alignment: u64) -> u64 {
        let offset = self.next_bit.next_multiple_of(8 * alignment);
        self.next_bit = offset + 8 * size;
        self.alignment = self.alignment.max(alignment);
        self.open_unit = None;
        offset
    }

    fn add_bit_field(
        &mut self,
        member: &Member<'_>,
        bits: u64,
        layout: Layout,
        alignment: u64,
    ) -> u64 {
        let unit = 8 * layout.alignment;
        let is_packed = member.is_packed || self.rules.is_packed;

        let straddles = self.next_bit % unit + bits > 8 * layout.size;
        if bits == 0 || (straddles && !is_packed && self.rules.packing.is_none()) {
            self.next_bit = self.next_bit.next_multiple_of(unit);
        }
        // Only on aarch64 does a bit-field with no name align its record.
        if member.name.is_some() || self.target.triple.cpu == Cpu::Aarch64 {
            let alignment = match self.rules.packing {
                _ if bits == 0 => layout.alignment,
                Some(packing) => alignment.max(layout.alignment.min(packing)),
                None => alignment,
            };
            self.alignment = self.alignment.max(alignment);
        }
        let offset = self.next_bit;
        self.next_bit += bits;
        offset
    }

    fn add_ms_bit_field(&mut self, bits: u64, layout: Layout, alignment: u64) -> u64 {
        let open_unit = self.open_unit.take();
        if bits == 0 && open_unit.is_none() {
            return self.next_bit;
        }
        let offset = match open_unit {
            _ if self.rules.is_union => {
                self.add_ms_bit_field_to_union(bits, layout, alignment);
                0
            }
            _ if bits == 0 => {
                // mingw's GCC lets this align even a packed struct.
                if self.target.triple.system != System::WindowsMsvc {
                    let packing = self.rules.packing.unwrap_or(u64::MAX);
                    self.alignment = self.alignment.max(layout.alignment.min(packing));
                }
                self.add_plain(0, alignment)
            }
            Some(unit) if unit.size == layout.size && bits <= unit.free_bits => {
                self.open_unit = Some(OpenUnit { free_bits: unit.free_bits - bits, ..unit });
                return self.next_bit - unit.free_bits;
            }
            _ => self.add_plain(layout.size, alignment),
        };
        if bits > 0 {
            self.open_unit =
                Some(OpenUnit { size: layout.size, free_bits: 8 * layout.size - bits });
        }
        offset
    }

    /// Here mingw's GCC parts from MSVC, which takes the whole unit and ignores its alignment.
    fn add_ms_bit_field_to_union(&mut self, bits: u64, layout: Layout, alignment: u64) {
        if self.target.triple.system == System::WindowsMsvc {
            self.next_bit = 8 * layout.size;
        } else if bits > 0 {
            self.next_bit = bits;
            self.alignment = self.alignment.max(alignment);
        }
    }
}
