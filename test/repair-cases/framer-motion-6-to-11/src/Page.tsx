import { AnimatePresence, motion } from 'framer-motion';

export function Page({ title }: { title: string }) {
  return (
    <AnimatePresence exitBeforeEnter>
      <motion.h1 key={title} initial={{ opacity: 0 }} animate={{ opacity: 1 }} exit={{ opacity: 0 }}>
        {title}
      </motion.h1>
    </AnimatePresence>
  );
}

export function Badge({ title }: { title: string }) {
  return <motion.span initial={{ opacity: 0.5 }}>{title}</motion.span>;
}
