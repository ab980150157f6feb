//! A stub's variables. Each is weak, so that a hand-written definition wins.

use rocm_gen_api::qualified;
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Array, Builtin, Length, Type, TypeKind};
use rocm_gen_parse::c::{Code, Quoted};

use super::bodies::Bodies;
use super::source::Block;
use crate::plan::definitions::VariableDefinition;
use crate::{Definitions, Form};

const MACROS: &str = "#if defined(_WIN32)
#define ROCM_GEN_WEAK __declspec(selectany)
#else
#define ROCM_GEN_WEAK __attribute__((weak))
#endif
#if defined(_MSC_VER)
#define ROCM_GEN_THREAD __declspec(thread)
#else
#define ROCM_GEN_THREAD __thread
#endif

";

pub(super) fn define<'a>(
    code: &mut Code,
    bodies: &Bodies<'_, 'a>,
    definitions: &Definitions<'a>,
    form: &Form<'a>,
) {
    if definitions.variables.is_empty() {
        return;
    }
    code.push(MACROS);
    for (index, definition) in definitions.variables.iter().enumerate() {
        let variable = &definition.variable;
        let declaration = &variable.declaration;
        let is_c_in_cxx = form.language == Language::Cxx
            && (variable.read_as == Language::C || form.lowered.is_some());
        let block = if is_c_in_cxx { Block::ExternC } else { Block::Global };
        block.open(code);
        match &form.lowered {
            Some(lowered) => {
                code.push("ROCM_GEN_EXPORT ");
                let name = variable.symbol.unwrap_or_default();
                define_one(code, bodies, definition, name, lowered.variable_types[index]);
            }
            None => {
                let name = qualified(declaration.scopes, declaration.name.text);
                define_one(code, bodies, definition, &name, declaration.ty);
            }
        }
        block.close(code);
    }
}

fn define_one<'a>(
    code: &mut Code,
    bodies: &Bodies<'_, 'a>,
    definition: &VariableDefinition<'a>,
    name: &str,
    mut ty: Type<'a>,
) {
    let (api, language) = (bodies.api, bodies.language);
    if is_incomplete(ty) {
        // Callers can only take its address, so any storage serves.
        let symbol = definition.variable.symbol.unwrap_or(name);
        let storage = format!("rocm_gen_storage_{}", definition.variable.declaration.name.text);
        writeln!(code, "ROCM_GEN_WEAK long double {storage} __asm__({}) = 0;\n", Quoted(symbol));
        return;
    }
    if let TypeKind::Array(&Array { element, length: Length::Unbounded }) = ty.resolved().kind {
        let array = api.arena.keep(Array { element, length: Length::Known(1) });
        ty = Type::new(TypeKind::Array(array)).qualified(ty.resolved().qualifiers);
    }
    let is_text = ty
        .pointee()
        .is_some_and(|letter| letter.is_const() && letter.as_builtin() == Some(Builtin::Char));
    let initial = match definition.failure {
        Some(failure) => format!(" = {}", bodies.value(failure, ty)),
        None if is_text => " = \"\"".to_owned(),
        None if language == Language::Cxx => " = {}".to_owned(),
        None if matches!(
            ty.resolved().kind,
            TypeKind::Builtin(_) | TypeKind::Enum(_) | TypeKind::Pointer(_)
        ) =>
        {
            " = 0".to_owned()
        }
        None => " = {0}".to_owned(),
    };
    // Without `extern`, C++ would keep a constant to this file.
    let is_external = language == Language::Cxx && ty.is_const();
    let storage = if is_external { "extern " } else { "" };
    let thread =
        if definition.variable.declaration.is_thread_local { "ROCM_GEN_THREAD " } else { "" };
    writeln!(code, "ROCM_GEN_WEAK {storage}{thread}{}{initial};\n", ty.declaring(name, language));
}

fn is_incomplete(ty: Type<'_>) -> bool {
    match ty.resolved().kind {
        TypeKind::Record(record) => record.body().is_none(),
        TypeKind::Array(array) => is_incomplete(array.element),
        _ => ty.is_void(),
    }
}
