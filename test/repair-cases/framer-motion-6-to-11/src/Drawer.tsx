import { motion, useDragControls } from 'framer-motion';

export function Drawer({ title }: { title: string }) {
  const controls = useDragControls();
  return (
    <motion.aside drag="y" dragControls={controls} dragListener={false}>
      <header onMouseDown={(event) => controls.start(event)}>{title}</header>
    </motion.aside>
  );
}
