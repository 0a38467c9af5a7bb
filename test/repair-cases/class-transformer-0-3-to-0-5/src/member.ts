import { Exclude, Transform, classToPlain, plainToClass } from 'class-transformer';

class Member {
  @Transform((value) => value.trim().toLowerCase())
  email!: string;

  @Transform((value: string) => Number(value))
  age!: number;

  name!: string;

  @Exclude({ toPlainOnly: true })
  secret!: string;
}

export const readMember = (body: object) => ({ ...plainToClass(Member, body) });
export const publicView = (body: object) => classToPlain(plainToClass(Member, body));
