//! Finds a graphics adapter that can show a transparent window.

use std::path::Path;
use std::sync::Arc;

use wgpu::rwh::HasDisplayHandle;
use wgpu::{Adapter, AdapterInfo, Backends, DeviceType, Instance};

pub use wgpu::Backend as Api;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WindowSystem {
    X11,
    Wayland,
    MacOs,
    Windows,
}

/// The connection that windows will belong to.
#[derive(Clone)]
pub struct Display {
    pub system: WindowSystem,
    pub handle: Arc<dyn HasDisplayHandle + Send + Sync>,
}

impl std::fmt::Debug for Display {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.system.fmt(formatter)
    }
}

impl HasDisplayHandle for Display {
    fn display_handle(&self) -> Result<wgpu::rwh::DisplayHandle<'_>, wgpu::rwh::HandleError> {
        self.handle.display_handle()
    }
}

/// The APIs to try, best first. Each is loaded only if those before it fail, as a driver costs time and memory.
fn preferences(system: Option<WindowSystem>, has_gpu: bool) -> [Api; 4] {
    // With no GPU, Vulkan is a software driver that may not work on X11. GL's does not work on Wayland.
    if !has_gpu && system != Some(WindowSystem::Wayland) {
        [Api::Metal, Api::Dx12, Api::Gl, Api::Vulkan]
    } else {
        [Api::Metal, Api::Dx12, Api::Vulkan, Api::Gl]
    }
}

/// The preferences that were compiled in and that `WGPU_BACKEND` allows.
pub fn candidates(display: Option<&Display>) -> Vec<Api> {
    let has_gpu = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|device| Path::new(device).exists());
    let allowed = Instance::enabled_backend_features() & Backends::all().with_env();
    let preferred = preferences(display.map(|display| display.system), has_gpu);
    preferred.into_iter().filter(|&api| allowed.contains(api.into())).collect()
}

/// Mesa 22's software Vulkan sends 24-bit frames to a 32-bit X11 window, which shows nothing and reports no error.
/// Mesa 26 is known to work.
pub fn may_be_invisible(info: &AdapterInfo, display: Option<&Display>) -> bool {
    display.is_some_and(|display| display.system == WindowSystem::X11)
        && info.backend == Api::Vulkan
        && info.device_type == DeviceType::Cpu
        && mesa_version(&info.driver_info).is_some_and(|major| major < 26)
}

fn mesa_version(driver_info: &str) -> Option<u32> {
    driver_info.split_once("Mesa ")?.1.split('.').next()?.parse().ok()
}

pub fn request(api: Api, display: Option<&Display>) -> Result<(Instance, Adapter), wgpu::RequestAdapterError> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.display = display.map(|display| Box::new(display.clone()) as _);
    // The default would compile a shader to check indirect draws, which we never make.
    descriptor.flags = wgpu::InstanceFlags::empty();
    // DX12's default swapchain is opaque.
    descriptor.backend_options.dx12.presentation_system = wgpu::Dx12SwapchainKind::DxgiFromVisual;
    // The default loads any dxcompiler.dll that it finds on the path. Windows always has this one.
    descriptor.backend_options.dx12.shader_compiler = wgpu::Dx12Compiler::Fxc;
    let instance = Instance::new(wgpu::InstanceDescriptor { backends: api.into(), ..descriptor.with_env() });
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::LowPower);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    Ok((instance, adapter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gl_leads_only_without_a_gpu_and_not_on_wayland() {
        let first_on_linux = |system, has_gpu| {
            preferences(Some(system), has_gpu).into_iter().find(|api| matches!(api, Api::Gl | Api::Vulkan))
        };
        assert_eq!(first_on_linux(WindowSystem::X11, false), Some(Api::Gl));
        assert_eq!(first_on_linux(WindowSystem::X11, true), Some(Api::Vulkan));
        assert_eq!(first_on_linux(WindowSystem::Wayland, false), Some(Api::Vulkan));
    }

    #[test]
    fn reads_the_mesa_version() {
        assert_eq!(mesa_version("Mesa 22.3.6 (LLVM 15.0.6)"), Some(22));
        assert_eq!(mesa_version("550.54"), None);
    }
}
